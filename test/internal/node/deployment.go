package node

import (
	"encoding/json"
	"fmt"
)

const deploymentManifest = `
apiVersion: apps/v1
kind: Deployment
metadata: {name: %[1]s}
spec:
  replicas: %[2]d
  selector: {matchLabels: {app: %[1]s}}
  template:
    metadata: {labels: {app: %[1]s}}
    spec:
      containers:
      - {name: main, image: %[3]s, args: %[4]s, ports: %[5]s}
`

// Deployment is the manifest of a Deployment whose Pods have the label app=name. They run the
// worker with the arguments given, or no process at all if there are none.
func Deployment(name string, replicas int, workerArgs ...string) string {
	image, ports := "idle", "[]"
	if len(workerArgs) > 0 {
		image = WorkerImage
		if workerArgs[0] == "http" {
			ports = "[{name: http, containerPort: 8080}]"
		}
	}
	args, _ := json.Marshal(append([]string{}, workerArgs...)) // Strings always encode.
	return fmt.Sprintf(deploymentManifest, name, replicas, image, args, ports)
}
