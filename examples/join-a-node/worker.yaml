# For `kemudi join TOKEN --config worker.yaml`. An unknown or repeated key is an error.
labels: {disk: ssd}
reserved: {cpu: 250m, memory: 256Mi}
# runtimeSocket: /run/crio/crio.sock   # any CRI runtime, in place of kemudi's own containerd
