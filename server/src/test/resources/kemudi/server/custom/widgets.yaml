apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: widgets.GROUP}
spec:
  group: GROUP
  scope: Namespaced
  names: {plural: widgets, kind: Widget, shortNames: [wg]}
  versions:
  - name: v1
    served: true
    storage: true
    subresources:
      status: {}
      scale: {specReplicasPath: .spec.replicas, statusReplicasPath: .status.replicas}
    selectableFields: [{jsonPath: .spec.color}]
    additionalPrinterColumns:
    - {name: Ready, type: string, jsonPath: '.status.conditions[?(@.type=="Ready")].status'}
    - {name: Replicas, type: integer, jsonPath: .spec.replicas}
    schema:
      openAPIV3Schema:
        type: object
        properties:
          status: {type: object, x-kubernetes-preserve-unknown-fields: true}
          spec:
            type: object
            x-kubernetes-validations:
            - rule: '!has(self.limit) || self.replicas <= self.limit'
              messageExpression: '"at most %d".format([self.limit])'
              fieldPath: .replicas
              reason: FieldValueForbidden
            properties:
              replicas: {type: integer, default: 1}
              limit: {type: integer, minimum: 1}
              color: {type: string, enum: [red, blue]}
              note: {type: string, nullable: true, maxLength: 5}
              code: {type: string, pattern: '^[a-z]+$'}
              address: {type: string, anyOf: [{format: ipv4}, {format: ipv6}]}
              size: {x-kubernetes-int-or-string: true}
              serial: {type: string, maxLength: 9, x-kubernetes-validations: [{rule: self == oldSelf, message: is fixed}]}
              tags: {type: array, x-kubernetes-list-type: set, items: {type: string}}
              template: {type: object, x-kubernetes-embedded-resource: true, x-kubernetes-preserve-unknown-fields: true}
              weights:
                type: array
                maxItems: 1000
                items: {type: integer}
                x-kubernetes-validations: [{rule: 'self.all(a, self.all(b, a == b))'}]
              ports:
                type: array
                x-kubernetes-list-type: map
                x-kubernetes-list-map-keys: [name]
                items:
                  type: object
                  required: [name]
                  properties: {name: {type: string}, protocol: {type: string, default: TCP}}
  - name: v1beta1
    served: true
    storage: false
    deprecated: true
    schema:
      openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}
