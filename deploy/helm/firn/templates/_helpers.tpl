{{- define "firn.labels" -}}
app.kubernetes.io/name: firn
app.kubernetes.io/instance: {{ .Release.Name | quote }}
{{- end }}

{{/* The variables that have a fixed value. */}}
{{- define "firn.variables" -}}
{{- if eq (empty .Values.rootKey.service) (empty .Values.rootKey.secret) }}
{{- fail "Set one of rootKey.service and rootKey.secret." }}
{{- end -}}
FIRN_HOST: 0.0.0.0
FIRN_LOG_FORMAT: json
FIRN_CATALOG: {{ required "Set catalog." .Values.catalog | quote }}
FIRN_STORAGE: {{ required "Set storage.url." .Values.storage.url | quote }}
FIRN_STORAGE_ENDPOINT: {{ .Values.storage.endpoint | quote }}
FIRN_STORAGE_REGION: {{ .Values.storage.region | quote }}
FIRN_ROOT_KEY: {{ .Values.rootKey.service | default "/etc/firn/keys/root.key" | quote }}
FIRN_MEMORY: {{ .Values.memory | quote }}
FIRN_CACHE_SIZE: {{ .Values.cacheSize | quote }}
FIRN_DRAIN_TIMEOUT: {{ .Values.drainSeconds | int | quote }}
FIRN_PEER_HOST: $(POD_IP)
{{- if .Values.tls.secret }}
FIRN_TLS_CERT: /etc/firn/tls/tls.crt
FIRN_TLS_KEY: /etc/firn/tls/tls.key
{{- else if .Values.tls.allowUnencrypted }}
FIRN_ALLOW_UNENCRYPTED: "true"
{{- else }}
{{- fail "Set tls.secret, or else tls.allowUnencrypted." }}
{{- end }}
{{- if .Values.nodes.enabled }}
FIRN_CLUSTER: k8s://https://kubernetes.default.svc
FIRN_CLUSTER_HOST: $(POD_IP)
FIRN_CLUSTER_IMAGE: {{ .Values.image | quote }}
{{- /* The nodes' pods then go when the server's does. */}}
FIRN_JAVA_OPTS: {{ printf "-Dspark.kubernetes.namespace=%s -Dspark.kubernetes.driver.pod.name=$(POD_NAME) %s" .Release.Namespace (.Values.env.FIRN_JAVA_OPTS | default "") | trim | quote }}
{{- end }}
{{- end }}
