package cluster

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	utilruntime "k8s.io/apimachinery/pkg/util/runtime"
	"k8s.io/apimachinery/pkg/util/yaml"
	builtin "k8s.io/client-go/kubernetes/scheme"
	"sigs.k8s.io/controller-runtime/pkg/client"

	scalerapi "github.com/weir-autoscaler/weir/scaler/api/v1alpha1"
	sourcesapi "github.com/weir-autoscaler/weir/sources/api/v1alpha1"
	"github.com/weir-autoscaler/weir/test/internal/process"
	"github.com/weir-autoscaler/weir/test/internal/programs"
)

// settleLimit bounds the wait for the control plane to act on a change.
const settleLimit = 2 * time.Minute

var scheme = func() *runtime.Scheme {
	s := runtime.NewScheme()
	utilruntime.Must(errors.Join(builtin.AddToScheme(s), scalerapi.AddToScheme(s), sourcesapi.AddToScheme(s)))
	return s
}()

// Decode reads the objects in a manifest of one or more YAML documents.
func Decode(manifest string) ([]*unstructured.Unstructured, error) {
	var objects []*unstructured.Unstructured
	for decoder := yaml.NewYAMLToJSONDecoder(strings.NewReader(manifest)); ; {
		var object *unstructured.Unstructured
		switch err := decoder.Decode(&object); {
		case errors.Is(err, io.EOF):
			return objects, nil
		case err != nil:
			return nil, err
		case object != nil:
			objects = append(objects, object)
		}
	}
}

// Apply is `kubectl apply --server-side --force-conflicts` without the cost of a process. Objects
// that name no namespace go to the one given. An unknown field is an error.
func (c *Cluster) Apply(ctx context.Context, namespace, manifest string) error {
	objects, err := Decode(manifest)
	if err != nil {
		return err
	}
	for _, object := range objects {
		if object.GetNamespace() == "" {
			object.SetNamespace(namespace) // The server drops it from cluster-wide objects.
		}
		err := c.Client.Apply(ctx, client.ApplyConfigurationFromUnstructured(object), client.FieldOwner("test"), client.ForceOwnership)
		if err != nil {
			return fmt.Errorf("applying %s %s: %w", object.GetKind(), object.GetName(), err)
		}
	}
	return nil
}

// CreateNamespace makes a namespace that takes Pods at once.
func (c *Cluster) CreateNamespace(ctx context.Context, name string) error {
	if err := c.Client.Create(ctx, &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: name}}); err != nil {
		return err
	}
	account := &corev1.ServiceAccount{ObjectMeta: metav1.ObjectMeta{Namespace: name, Name: "default"}}
	return client.IgnoreAlreadyExists(c.Client.Create(ctx, account))
}

// Get is `kubectl get --raw`, query string included. A failure is a Kubernetes status error.
func (c *Cluster) Get(ctx context.Context, path string) ([]byte, error) {
	result := c.Clientset.CoreV1().RESTClient().Get().RequestURI(path).MaxRetries(0).Do(ctx)
	body, _ := result.Raw() // Error gives the same failure, with the server's message.
	return body, result.Error()
}

// Command prepares a program, such as kubectl or helm, to talk to this cluster as its administrator.
func (c *Cluster) Command(ctx context.Context, path string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, path, args...)
	cmd.Env = append(cmd.Environ(), "KUBECONFIG="+c.Kubeconfig, "KUBECACHEDIR="+c.path("kubectl-cache"))
	return cmd
}

// Kubectl runs the real kubectl and returns its output. If it fails, the error holds what it said.
func (c *Cluster) Kubectl(ctx context.Context, stdin string, args ...string) (string, error) {
	kubectl, err := programs.Find(ctx, "kubectl")
	if err != nil {
		return "", err
	}
	cmd := c.Command(ctx, kubectl, args...)
	cmd.Stdin = strings.NewReader(stdin)
	return process.Output(cmd)
}
