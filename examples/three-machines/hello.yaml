# A retired version and no selector: kemudi applies it as written, and warns of its age.
apiVersion: extensions/v1beta1
kind: Deployment
metadata: {name: hello}
spec:
  replicas: 4
  template:
    metadata: {labels: {app: hello}}
    spec:
      containers:
      - name: hello
        image: localhost:5000/kemudi-demo:1
        command: [sh, -c, "hostname >/tmp/index.html; echo serving; exec httpd -f -p 8080 -h /tmp"]
        ports: [{containerPort: 8080}]
---
apiVersion: v1
kind: Service
metadata: {name: hello}
spec:
  type: NodePort
  selector: {app: hello}
  ports: [{port: 8080}]
