apiVersion: v1
kind: Pod
metadata: {name: early}
spec:
  terminationGracePeriodSeconds: 1
  containers:
  - name: early
    image: localhost:5000/kemudi-demo:1
    command: [tail, -f, /dev/null]
