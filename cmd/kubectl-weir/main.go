// Command kubectl-weir is the kubectl plugin for Weir.
package main

import (
	"context"
	"os"
	_ "time/tzdata" // Floors name time zones, and Windows has no database of them.

	_ "k8s.io/client-go/plugin/pkg/client/auth/oidc" // For kubeconfigs that log in through OIDC.

	"github.com/weir-autoscaler/weir/cmd/kubectl-weir/internal/command"
)

func main() {
	os.Exit(command.Run(context.Background(), os.Args, os.Stdin, os.Stdout, os.Stderr))
}
