package command

import (
	"context"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"
	corev1 "k8s.io/api/core/v1"

	"github.com/weir-autoscaler/weir/cmd/kubectl-weir/internal/cluster"
)

// completionTimeout keeps a shell from hanging on a cluster that does not answer.
const completionTimeout = 3 * time.Second

func completeFlag(cmd *cobra.Command, flag string, complete cobra.CompletionFunc) {
	cobra.CheckErr(cmd.RegisterFlagCompletionFunc(flag, complete))
}

// completeFrom offers the names that list finds. A failure offers none, since a shell has no place for its message.
func (k kube) completeFrom(cmd *cobra.Command, typed string, list func(context.Context, *cluster.Client, string) []string) ([]string, cobra.ShellCompDirective) {
	*k.Timeout = completionTimeout.String()
	client, namespace, err := k.connect(false)
	if err != nil {
		return nil, cobra.ShellCompDirectiveNoFileComp
	}
	return startingWith(typed, list(cmd.Context(), client, namespace))
}

func startingWith(typed string, names []string) ([]string, cobra.ShellCompDirective) {
	slices.Sort(names)
	return slices.DeleteFunc(slices.Compact(names), func(name string) bool { return !strings.HasPrefix(name, typed) }), cobra.ShellCompDirectiveNoFileComp
}

func (k kube) completeAutoscalers(cmd *cobra.Command, args []string, typed string) ([]string, cobra.ShellCompDirective) {
	if len(args) > 0 {
		return nil, cobra.ShellCompDirectiveNoFileComp
	}
	return k.completeFrom(cmd, typed, func(ctx context.Context, c *cluster.Client, namespace string) (names []string) {
		autoscalers, _ := c.Autoscalers(ctx, namespace)
		for _, a := range autoscalers {
			names = append(names, a.Name)
		}
		return names
	})
}

func (k kube) completeMetrics(cmd *cobra.Command, args []string, typed string) ([]string, cobra.ShellCompDirective) {
	if len(args) > 0 {
		return nil, cobra.ShellCompDirectiveNoFileComp
	}
	return k.completeFrom(cmd, typed, func(ctx context.Context, c *cluster.Client, namespace string) (names []string) {
		sources, _ := c.Sources(ctx, namespace)
		for _, source := range sources {
			for _, metric := range source.Status.Metrics {
				names = append(names, metric.Name)
			}
		}
		return names
	})
}

func (k kube) completeNamespaces(cmd *cobra.Command, _ []string, typed string) ([]string, cobra.ShellCompDirective) {
	return k.completeFrom(cmd, typed, func(ctx context.Context, c *cluster.Client, _ string) (names []string) {
		var namespaces corev1.NamespaceList
		_ = c.List(ctx, &namespaces)
		for _, namespace := range namespaces.Items {
			names = append(names, namespace.Name)
		}
		return names
	})
}

func (k kube) completeContexts(_ *cobra.Command, _ []string, typed string) ([]string, cobra.ShellCompDirective) {
	config, _ := k.ToRawKubeConfigLoader().RawConfig()
	return startingWith(typed, slices.Collect(maps.Keys(config.Contexts)))
}
