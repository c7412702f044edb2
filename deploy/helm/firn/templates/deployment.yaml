{{- $scheme := ternary "HTTP" "HTTPS" (empty .Values.tls.secret) -}}
apiVersion: apps/v1
kind: Deployment
metadata:
  name: {{ .Release.Name }}
  labels: {{- include "firn.labels" . | nindent 4 }}
spec:
  replicas: {{ .Values.replicas }}
  selector:
    matchLabels: {{- include "firn.labels" . | nindent 6 }}
  strategy:
    rollingUpdate: { maxUnavailable: 0, maxSurge: 1 }
  template:
    metadata:
      labels: {{- include "firn.labels" . | nindent 8 }}
    spec:
      # A Service named firn would set FIRN_PORT.
      enableServiceLinks: false
      automountServiceAccountToken: {{ .Values.nodes.enabled }}
      {{- if .Values.nodes.enabled }}
      serviceAccountName: {{ .Release.Name }}
      {{- end }}
      terminationGracePeriodSeconds: {{ add .Values.drainSeconds 30 }}
      securityContext:
        runAsNonRoot: true
        fsGroup: 10001
        seccompProfile: { type: RuntimeDefault }
      topologySpreadConstraints:
        {{- range list "topology.kubernetes.io/zone" "kubernetes.io/hostname" }}
        - topologyKey: {{ . }}
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: {{- include "firn.labels" $ | nindent 14 }}
        {{- end }}
      containers:
        - name: server
          image: {{ required "Set image." .Values.image | quote }}
          args: [serve]
          ports:
            - { name: drivers, containerPort: 8484 }
          envFrom:
            - secretRef:
                name: {{ required "Set credentialsSecret." .Values.credentialsSecret | quote }}
          env:
            - name: POD_IP
              valueFrom: { fieldRef: { fieldPath: status.podIP } }
            - name: POD_NAME
              valueFrom: { fieldRef: { fieldPath: metadata.name } }
            {{- range $name, $value := merge (include "firn.variables" . | fromYaml) .Values.env }}
            - name: {{ $name }}
              value: {{ $value | toString | quote }}
            {{- end }}
          startupProbe:
            httpGet: { path: /health, port: drivers, scheme: {{ $scheme }} }
            periodSeconds: 2
            failureThreshold: 300
          readinessProbe:
            httpGet: { path: /health, port: drivers, scheme: {{ $scheme }} }
            periodSeconds: 1
            failureThreshold: 2
          # Not /health, which also fails while PostgreSQL is away. A restart would not help then.
          livenessProbe:
            tcpSocket: { port: drivers }
          resources: {{- toYaml .Values.resources | nindent 12 }}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: { drop: [ALL] }
          volumeMounts:
            - { name: data, mountPath: /var/lib/firn }
            - { name: tmp, mountPath: /tmp }
            {{- if .Values.rootKey.secret }}
            - { name: root-key, mountPath: /etc/firn/keys, readOnly: true }
            {{- end }}
            {{- if .Values.tls.secret }}
            - { name: tls, mountPath: /etc/firn/tls, readOnly: true }
            {{- end }}
      volumes:
        - name: data
          {{- .Values.dataVolume | default (dict "emptyDir" dict) | toYaml | nindent 10 }}
        - { name: tmp, emptyDir: {} }
        {{- range $name, $secret := dict "root-key" .Values.rootKey.secret "tls" .Values.tls.secret }}
        {{- if $secret }}
        - name: {{ $name }}
          secret: { secretName: {{ $secret | quote }}, defaultMode: 0440 }
        {{- end }}
        {{- end }}
