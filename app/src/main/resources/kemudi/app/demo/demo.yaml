apiVersion: apps/v1
kind: Deployment
metadata:
  name: kemudi-demo
  namespace: default
  labels: {app: kemudi-demo}
spec:
  replicas: 2
  selector:
    matchLabels: {app: kemudi-demo}
  template:
    metadata:
      labels: {app: kemudi-demo}
    spec:
      automountServiceAccountToken: false
      securityContext: {runAsUser: 65534, runAsGroup: 65534}
      terminationGracePeriodSeconds: 1 # as pid 1, httpd ignores SIGTERM
      tolerations:
        - operator: Exists # a server that was given a taint can still show the demo
          effect: NoSchedule
      containers:
        - name: web
          image: localhost:5000/kemudi-demo:1
          command:
            - /bin/sh
            - -c
            - |
              echo "Hello from kemudi, served by pod $(hostname)." >/tmp/index.html
              exec httpd -f -v -p 8080 -h /tmp
          ports:
            - {name: http, containerPort: 8080}
---
apiVersion: v1
kind: Service
metadata:
  name: kemudi-demo
  namespace: default
  labels: {app: kemudi-demo}
spec:
  type: NodePort
  selector: {app: kemudi-demo}
  ports:
    - {port: 80, targetPort: http}
