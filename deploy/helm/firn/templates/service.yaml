apiVersion: v1
kind: Service
metadata:
  name: {{ .Release.Name }}
  labels: {{- include "firn.labels" . | nindent 4 }}
spec:
  type: {{ .Values.service.type }}
  selector: {{- include "firn.labels" . | nindent 4 }}
  ports:
    - { name: drivers, port: {{ .Values.service.port }}, targetPort: drivers }
