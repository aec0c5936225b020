apiVersion: extensions/v1beta1
kind: Deployment
metadata: {name: dashboard}
spec:
  template:
    metadata: {labels: {app: dashboard}}
    spec:
      terminationGracePeriodSeconds: 1
      containers:
      - name: dashboard
        image: localhost:5000/kemudi-demo:1
        command: [sh, -c, "echo dashboard >/tmp/index.html; exec httpd -f -p 9090 -h /tmp"]
        livenessProbe: {httpGet: {path: /, port: 9090}, initialDelaySeconds: 30, timeoutSeconds: 30}
---
apiVersion: v1
kind: Service
metadata: {name: dashboard}
spec:
  type: NodePort
  selector: {app: dashboard}
  ports: [{port: 80, targetPort: 9090, nodePort: 8880}]
