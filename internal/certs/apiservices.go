package certs

import (
	"context"
	"encoding/base64"
	"errors"
	"fmt"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/dynamic"
)

var apiServiceResource = schema.GroupVersionResource{Group: "apiregistration.k8s.io", Version: "v1", Resource: "apiservices"}

// apiServices are the APIServices that may point at Weir's Service.
type apiServices struct {
	client  dynamic.ResourceInterface
	names   []string
	service types.NamespacedName
}

// own returns those that do. With an error, it returns those it could read.
func (a apiServices) own(ctx context.Context) ([]*unstructured.Unstructured, error) {
	var own []*unstructured.Unstructured
	var errs []error
	for _, name := range a.names {
		object, err := a.client.Get(ctx, name, metav1.GetOptions{})
		switch {
		case apierrors.IsNotFound(err):
		case err != nil:
			errs = append(errs, fmt.Errorf("reading APIService %s: %w", name, err))
		case spec(object, "service", "namespace") == a.service.Namespace && spec(object, "service", "name") == a.service.Name:
			own = append(own, object)
		}
	}
	return own, errors.Join(errs...)
}

// publish sets caBundle, and reports whether all had it already.
func (a apiServices) publish(ctx context.Context, own []*unstructured.Unstructured, bundle []byte) (bool, error) {
	encoded := base64.StdEncoding.EncodeToString(bundle)
	current := true
	var errs []error
	for _, object := range own {
		if spec(object, "caBundle") == encoded {
			continue
		}
		current = false
		// The resourceVersion refuses the patch if another adapter has taken the
		// APIService since. The API refuses a caBundle beside insecureSkipTLSVerify.
		patch := fmt.Appendf(nil, `{"metadata":{"resourceVersion":%q},"spec":{"caBundle":%q,"insecureSkipTLSVerify":null}}`,
			object.GetResourceVersion(), encoded)
		_, err := a.client.Patch(ctx, object.GetName(), types.MergePatchType, patch, metav1.PatchOptions{FieldManager: fieldManager})
		if err != nil && !apierrors.IsConflict(err) {
			errs = append(errs, fmt.Errorf("setting the caBundle of APIService %s: %w", object.GetName(), err))
		}
	}
	return current, errors.Join(errs...)
}

func spec(object *unstructured.Unstructured, path ...string) string {
	value, _, _ := unstructured.NestedString(object.Object, append([]string{"spec"}, path...)...)
	return value
}
