# Valid objects that set most fields of their kinds, by the names that tests give them.
priority: {apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, value: 1000, description: batch work}
runtime:
  apiVersion: node.k8s.io/v1
  kind: RuntimeClass
  handler: runsc
  overhead: {podFixed: {cpu: 250m, memory: 64Mi}}
  scheduling:
    nodeSelector: {sandbox: gvisor}
    tolerations: [{key: sandbox, operator: Equal, value: gvisor, effect: NoExecute, tolerationSeconds: 5}]
budget:
  apiVersion: policy/v1
  kind: PodDisruptionBudget
  spec:
    minAvailable: 50%
    unhealthyPodEvictionPolicy: AlwaysAllow
    selector: {matchLabels: {app: web}, matchExpressions: [{key: tier, operator: In, values: [front]}]}
  status:
    currentHealthy: 2
    desiredHealthy: 1
    expectedPods: 2
    disruptionsAllowed: 1
    conditions: [{type: DisruptionAllowed, status: "True", reason: SufficientPods, message: "", lastTransitionTime: "2026-01-01T00:00:00Z"}]
limits:
  apiVersion: v1
  kind: LimitRange
  spec:
    limits:
      - type: Container
        min: {cpu: 100m, ephemeral-storage: 1Mi}
        max: {cpu: "2", memory: 1Gi, example.com/gpu: "2"}
        default: {cpu: "1"}
        defaultRequest: {cpu: 500m}
        maxLimitRequestRatio: {cpu: "4"}
      - {type: Pod, max: {cpu: "4"}}
      - {type: PersistentVolumeClaim, min: {storage: 1Mi}}
quota:
  apiVersion: v1
  kind: ResourceQuota
  spec:
    hard: {pods: "10", requests.cpu: "4", limits.cpu: "8", count/jobs.batch: "3"}
    scopes: [NotTerminating]
    scopeSelector:
      matchExpressions:
        - {scopeName: PriorityClass, operator: In, values: [high]}
        - {scopeName: NotBestEffort, operator: Exists}
  status: {hard: {pods: "10", limits.cpu: "8"}, used: {pods: "1"}}
local-volume:
  apiVersion: v1
  kind: PersistentVolume
  spec:
    accessModes: [ReadWriteOnce, ReadOnlyMany]
    capacity: {storage: 5Gi}
    storageClassName: disks
    mountOptions: [noatime]
    claimRef: {namespace: shop, name: data}
    local: {path: /mnt/disk, fsType: ext4}
    nodeAffinity:
      required:
        nodeSelectorTerms: [{matchExpressions: [{key: beta.kubernetes.io/os, operator: In, values: [linux]}]}]
csi-volume:
  apiVersion: v1
  kind: PersistentVolume
  spec:
    accessModes: [ReadWriteOncePod]
    capacity: {storage: 5Gi}
    volumeMode: Block
    persistentVolumeReclaimPolicy: Delete
    volumeAttributesClassName: fast
    csi:
      driver: csi.example.com
      volumeHandle: vol-1
      volumeAttributes: {tier: gold}
      controllerPublishSecretRef: {namespace: csi, name: a}
      controllerExpandSecretRef: {namespace: csi, name: b}
      nodePublishSecretRef: {namespace: csi, name: c}
      nodeStageSecretRef: {namespace: csi, name: d}
      nodeExpandSecretRef: {namespace: csi, name: e}
claim:
  apiVersion: v1
  kind: PersistentVolumeClaim
  spec:
    accessModes: [ReadWriteOnce]
    storageClassName: disks
    volumeAttributesClassName: fast
    resources: {requests: {storage: 1Gi}, limits: {storage: 2Gi}}
    selector: {matchLabels: {disk: ssd}}
    dataSource: {apiGroup: snapshot.storage.k8s.io, kind: VolumeSnapshot, name: nightly}
  status:
    phase: Pending
    accessModes: [ReadWriteOnce]
    capacity: {storage: 1Gi}
    allocatedResources: {storage: 1Gi}
    allocatedResourceStatuses: {storage: NodeResizePending}
storage-class:
  apiVersion: storage.k8s.io/v1
  kind: StorageClass
  provisioner: example.com/disks
  parameters: {tier: gold}
  allowVolumeExpansion: true
  mountOptions: [noatime]
  allowedTopologies: [{matchLabelExpressions: [{key: failure-domain.beta.kubernetes.io/zone, values: [a, b]}]}]
attributes-class: {apiVersion: storage.k8s.io/v1, kind: VolumeAttributesClass, driverName: csi.example.com, parameters: {iops: "500"}}
attachment:
  apiVersion: storage.k8s.io/v1
  kind: VolumeAttachment
  spec: {attacher: csi.example.com, nodeName: one, source: {persistentVolumeName: disk}}
  status: {attached: true, attachmentMetadata: {device: sdb}, detachError: {message: busy, errorCode: 9}}
inline-attachment:
  apiVersion: storage.k8s.io/v1
  kind: VolumeAttachment
  spec:
    attacher: csi.example.com
    nodeName: one
    source: {inlineVolumeSpec: {accessModes: [ReadWriteOnce], csi: {driver: csi.example.com, volumeHandle: vol-1}}}
csi-driver:
  apiVersion: storage.k8s.io/v1
  kind: CSIDriver
  spec:
    attachRequired: false
    fsGroupPolicy: File
    volumeLifecycleModes: [Ephemeral]
    nodeAllocatableUpdatePeriodSeconds: 60
    tokenRequests: [{audience: vault, expirationSeconds: 600}]
csi-node:
  apiVersion: storage.k8s.io/v1
  kind: CSINode
  spec: {drivers: [{name: csi.example.com, nodeID: i-1, topologyKeys: [example.com/rack], allocatable: {count: 8}}]}
csi-capacity:
  apiVersion: storage.k8s.io/v1
  kind: CSIStorageCapacity
  storageClassName: disks
  capacity: 10Gi
  maximumVolumeSize: 5Gi
  nodeTopology: {matchLabels: {rack: a}}
ingress:
  apiVersion: networking.k8s.io/v1
  kind: Ingress
  spec:
    ingressClassName: edge
    defaultBackend: {resource: {apiGroup: example.com, kind: Bucket, name: assets}}
    tls: [{hosts: ["*.example.com"], secretName: site}]
    rules:
      - host: shop.example.com
        http:
          paths:
            - {path: /, pathType: Prefix, backend: {service: {name: web, port: {number: 80}}}}
            - {path: /api, pathType: ImplementationSpecific, backend: {service: {name: api, port: {name: http}}}}
  status: {loadBalancer: {ingress: [{ip: 192.0.2.7}, {hostname: edge.example.com}]}}
ingress-class:
  apiVersion: networking.k8s.io/v1
  kind: IngressClass
  spec:
    controller: example.com/edge
    parameters: {apiGroup: example.com, kind: Edge, name: main, scope: Namespace, namespace: edge}
service-range: {apiVersion: networking.k8s.io/v1, kind: ServiceCIDR, spec: {cidrs: [198.51.100.0/24, "2001:db8::/112"]}}
address:
  apiVersion: networking.k8s.io/v1
  kind: IPAddress
  metadata: {name: 192.0.2.9}
  spec: {parentRef: {group: example.com, resource: gateways, namespace: edge, name: main}}
autoscaler:
  apiVersion: autoscaling/v2
  kind: HorizontalPodAutoscaler
  spec:
    scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}
    minReplicas: 2
    maxReplicas: 5
    metrics:
      - {type: Pods, pods: {metric: {name: requests, selector: {matchLabels: {verb: get}}}, target: {type: AverageValue, averageValue: "10"}}}
      - {type: External, external: {metric: {name: queue}, target: {type: Value, value: "30"}}}
      - type: Object
        object:
          describedObject: {apiVersion: networking.k8s.io/v1, kind: Ingress, name: shop}
          metric: {name: hits}
          target: {type: AverageValue, averageValue: 2k}
      - {type: ContainerResource, containerResource: {name: memory, container: app, target: {type: AverageValue, averageValue: 1Gi}}}
      - {type: Resource, resource: {name: cpu, target: {type: Utilization, averageUtilization: 60}}}
    behavior:
      scaleDown: {stabilizationWindowSeconds: 60, selectPolicy: Min, tolerance: 50m, policies: [{type: Pods, value: 1, periodSeconds: 30}]}
  status:
    currentReplicas: 2
    desiredReplicas: 3
    currentMetrics:
      - {type: Pods, pods: {metric: {name: requests}, current: {averageValue: "12"}}}
      - {type: Resource, resource: {name: cpu, current: {averageUtilization: 70, averageValue: 70m}}}
    conditions: [{type: AbleToScale, status: "True", reason: Ready, lastTransitionTime: "2026-01-01T00:00:00Z"}]
v1-autoscaler:
  apiVersion: autoscaling/v1
  kind: HorizontalPodAutoscaler
  spec: {scaleTargetRef: {kind: ReplicationController, name: web}, maxReplicas: 5, targetCPUUtilizationPercentage: 50}
  status: {currentReplicas: 1, desiredReplicas: 2, currentCPUUtilizationPercentage: 90}
flow:
  apiVersion: flowcontrol.apiserver.k8s.io/v1
  kind: FlowSchema
  spec:
    matchingPrecedence: 500
    priorityLevelConfiguration: {name: reports}
    distinguisherMethod: {type: ByUser}
    rules:
      - subjects:
          - {kind: User, user: {name: reporter}}
          - {kind: Group, group: {name: reporters}}
          - {kind: ServiceAccount, serviceAccount: {namespace: reports, name: "*"}}
        resourceRules: [{verbs: [get], apiGroups: [""], resources: ["*"], namespaces: [reports]}]
        nonResourceRules: [{verbs: ["*"], nonResourceURLs: [/reports/*]}]
level:
  apiVersion: flowcontrol.apiserver.k8s.io/v1
  kind: PriorityLevelConfiguration
  spec:
    type: Limited
    limited:
      nominalConcurrencyShares: 1
      lendablePercent: 10
      borrowingLimitPercent: 20
      limitResponse: {type: Queue, queuing: {queues: 16, handSize: 4, queueLengthLimit: 10}}
device-class:
  apiVersion: resource.k8s.io/v1
  kind: DeviceClass
  spec:
    extendedResourceName: example.com/gpu
    selectors:
      - cel: {expression: 'device.driver == "gpu.example.com"'}
      - cel: {expression: 'device.capacity["gpu.example.com"].memory.compareTo(quantity("1Gi")) >= 0'}
      - cel: {expression: 'cel.bind(gpu, device.attributes["gpu.example.com"], gpu.fast && gpu.api.isGreaterThan(semver("1.0.0")))'}
    config: [{opaque: {driver: gpu.example.com, parameters: {mode: shared}}}]
device-claim:
  apiVersion: resource.k8s.io/v1
  kind: ResourceClaim
  spec:
    devices:
      requests:
        - {name: gpu, exactly: {deviceClassName: gpus, adminAccess: false, tolerations: [{key: hot, operator: Equal, value: very, effect: NoSchedule}], capacity: {requests: {memory: 1Gi}}}}
        - name: link
          firstAvailable:
            - {name: all, deviceClassName: links, allocationMode: All}
            - {name: two, deviceClassName: links, count: 2, selectors: [{cel: {expression: "true"}}]}
      constraints: [{requests: [gpu, link/two], matchAttribute: example.com/numa}]
      config: [{requests: [gpu], opaque: {driver: gpu.example.com, parameters: {mode: shared}}}]
  status:
    allocation:
      devices:
        results: [{request: gpu, driver: gpu.example.com, pool: one, device: gpu-0}]
        config: [{source: FromClaim, requests: [gpu], opaque: {driver: gpu.example.com, parameters: {mode: shared}}}]
    reservedFor: [{resource: pods, name: trainer, uid: "1"}]
    devices: [{driver: gpu.example.com, pool: one, device: gpu-0, data: {ready: true}, networkData: {ips: [192.0.2.5/24]}}]
device-template:
  apiVersion: resource.k8s.io/v1
  kind: ResourceClaimTemplate
  spec:
    metadata: {labels: {app: trainer}}
    spec: {devices: {requests: [{name: gpu, exactly: {deviceClassName: gpus, adminAccess: false}}]}}
device-slice:
  apiVersion: resource.k8s.io/v1
  kind: ResourceSlice
  spec:
    driver: gpu.example.com
    nodeName: one
    pool: {name: one, generation: 1, resourceSliceCount: 1}
    devices:
      - name: gpu-0
        attributes: {model: {string: large}, example.com/api: {version: 1.2.3}, fast: {bool: true}, cores: {int: 8}}
        capacity: {memory: {value: 8Gi}}
        taints: [{key: hot, effect: NoSchedule}]
template: {apiVersion: v1, kind: PodTemplate, template: &pod {metadata: {labels: {app: a}}, spec: &spec {containers: [{name: a, image: a}]}}}
pod: {apiVersion: v1, kind: Pod, spec: *spec}
controller: {apiVersion: v1, kind: ReplicationController, spec: {template: *pod}}
replica-set: {apiVersion: apps/v1, kind: ReplicaSet, spec: &set {selector: {matchLabels: {app: a}}, template: *pod}}
deployment: {apiVersion: apps/v1, kind: Deployment, spec: *set}
stateful-set: {apiVersion: apps/v1, kind: StatefulSet, spec: *set}
daemon-set: {apiVersion: apps/v1, kind: DaemonSet, spec: *set}
revision: {apiVersion: apps/v1, kind: ControllerRevision, revision: 1, data: {spec: {}}}
job: {apiVersion: batch/v1, kind: Job, spec: &job {template: {spec: {restartPolicy: Never, containers: [{name: a, image: a}]}}}}
cron-job: {apiVersion: batch/v1, kind: CronJob, spec: {schedule: "@daily", jobTemplate: {spec: *job}}}
namespace: {apiVersion: v1, kind: Namespace}
node: {apiVersion: v1, kind: Node}
config-map: {apiVersion: v1, kind: ConfigMap}
secret: {apiVersion: v1, kind: Secret}
account: {apiVersion: v1, kind: ServiceAccount}
lease: {apiVersion: coordination.k8s.io/v1, kind: Lease}
event: {apiVersion: v1, kind: Event, involvedObject: {namespace: default}}
new-event: {apiVersion: events.k8s.io/v1, kind: Event, regarding: {namespace: default}, eventTime: "2026-01-01T00:00:00.000000Z", type: Normal, action: Do, reason: Done, reportingController: example.com/a, reportingInstance: a}
service: {apiVersion: v1, kind: Service, spec: {type: LoadBalancer, ports: [{port: 80}]}}
endpoints: {apiVersion: v1, kind: Endpoints}
slice: {apiVersion: discovery.k8s.io/v1, kind: EndpointSlice, addressType: IPv4}
signing-request: {apiVersion: certificates.k8s.io/v1, kind: CertificateSigningRequest, spec: {signerName: example.com/a, usages: [any], request: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURSBSRVFVRVNULS0tLS0KTUlIRk1HNENBUUF3RERFS01BZ0dBMVVFQXd3QllUQlpNQk1HQnlxR1NNNDlBZ0VHQ0NxR1NNNDlBd0VIQTBJQQpCT3FSWkdVMk01K1VaVDg1NXRCRjFHb3hCZ2NUWm5HR3RyNGViazdaKzFueW05dnluU3AvempPRDBTbS96Qkw0ClBsRmV5R3RIMWZlSzVJT1FrL2hhMDZxZ0FEQUtCZ2dxaGtqT1BRUURBZ05IQURCRUFpQVJuaDM4NEJUTmgzZXoKUEtLZklpMnExNW4yeGZHQUVYc2VKMnhMbkNoNTNBSWdFTkcyQ0U5eGFlZnFKcklBbC9WRmdoVmxDOHVGYmNLRgozT2k5eW1kK0FJZz0KLS0tLS1FTkQgQ0VSVElGSUNBVEUgUkVRVUVTVC0tLS0tCg==}}
mutating: {apiVersion: admissionregistration.k8s.io/v1, kind: MutatingWebhookConfiguration, webhooks: &hooks [{name: a.example.com, clientConfig: {service: {namespace: a, name: a}}, sideEffects: None, admissionReviewVersions: [v1], matchConditions: [{name: a, expression: "false"}]}]}
validating: {apiVersion: admissionregistration.k8s.io/v1, kind: ValidatingWebhookConfiguration, webhooks: *hooks}
policy:
  apiVersion: admissionregistration.k8s.io/v1
  kind: ValidatingAdmissionPolicy
  spec: {validations: [{expression: "true"}], matchConstraints: {resourceRules: [{operations: [CREATE], apiGroups: [a], apiVersions: [v1], resources: [b]}]}}
policy-binding: {apiVersion: admissionregistration.k8s.io/v1, kind: ValidatingAdmissionPolicyBinding, spec: {policyName: a, validationActions: [Deny]}}
