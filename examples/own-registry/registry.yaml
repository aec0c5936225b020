apiVersion: v1
kind: PersistentVolume
metadata: {name: images}
spec:
  capacity: {storage: 500Gi}
  accessModes: [ReadWriteMany]
  hostPath: {path: /var/lib/own-registry}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: images, namespace: kube-system}
spec:
  accessModes: [ReadWriteMany]
  resources: {requests: {storage: 500Gi}}
---
apiVersion: v1
kind: ReplicationController
metadata: {name: kube-registry, namespace: kube-system}
spec:
  template:
    metadata: {labels: {app: kube-registry}}
    spec:
      containers:
      - name: registry
        # httpd plays the registry. For a real one, use registry:2, drop the command and mount /var/lib/registry.
        image: docker-registry.default.svc:5000/kemudi-demo:1
        command: [httpd, -f, -p, "5000", -h, /data]
        volumeMounts: [{name: images, mountPath: /data}]
      volumes: [{name: images, persistentVolumeClaim: {claimName: images}}]
---
apiVersion: v1
kind: Service
metadata: {name: kube-registry, namespace: kube-system}
spec:
  type: NodePort
  selector: {app: kube-registry}
  ports: [{port: 5000, nodePort: 30500}]
