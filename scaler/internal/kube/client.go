// Package kube is the scaler's side of the Kubernetes API: slim watches, discovery and fenced writes.
package kube

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	autoscalingv1 "k8s.io/api/autoscaling/v1"
	autoscalingv2 "k8s.io/api/autoscaling/v2"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/runtime/serializer"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/rest"
)

// FieldManager is the name under which the API server records Weir's writes.
const FieldManager = "weir"

const (
	writeTimeout = 10 * time.Second
	maxReply     = 32 << 20
)

// ErrFenced is the result of any write while this replica may not write.
var ErrFenced = errors.New("this replica does not hold the lease")

// Client has no rate limit of its own. Its callers bound their concurrency instead,
// so that a burst of scale writes goes as fast as the API server takes it.
type Client struct {
	rest      *rest.RESTClient
	discovery discovery
}

// New returns a client that asks mayWrite just before it sends any write, retries included.
func New(config *rest.Config, mayWrite func() bool) (*Client, error) {
	scheme := runtime.NewScheme()
	builder := runtime.NewSchemeBuilder(appsv1.AddToScheme, autoscalingv1.AddToScheme,
		autoscalingv2.AddToScheme, corev1.AddToScheme, addAutoscaler)
	if err := builder.AddToScheme(scheme); err != nil {
		return nil, err
	}
	config = rest.CopyConfig(config)
	config.QPS, config.RateLimiter, config.Timeout = -1, nil, 0
	config.ContentConfig = rest.ContentConfig{
		AcceptContentTypes:   runtime.ContentTypeProtobuf + "," + runtime.ContentTypeJSON,
		ContentType:          runtime.ContentTypeJSON,
		GroupVersion:         &corev1.SchemeGroupVersion,
		NegotiatedSerializer: serializer.NewCodecFactory(scheme).WithoutConversion(),
	}
	config.Wrap(func(next http.RoundTripper) http.RoundTripper { return fence{next, mayWrite} })
	client, err := rest.RESTClientFor(config)
	if err != nil {
		return nil, err
	}
	return &Client{rest: client, discovery: discovery{groups: map[string]*group{}}}, nil
}

type fence struct {
	next     http.RoundTripper
	mayWrite func() bool
}

func (f fence) RoundTrip(request *http.Request) (*http.Response, error) {
	if request.Method == http.MethodGet || f.mayWrite() {
		return f.next.RoundTrip(request)
	}
	if request.Body != nil {
		request.Body.Close()
	}
	return nil, ErrFenced
}

// Path returns the URL path of a group and version.
func Path(gv schema.GroupVersion) string {
	if gv.Group == "" {
		return "/api/" + gv.Version
	}
	return "/apis/" + gv.String()
}

// Get starts a read below a group and version. The request refuses names that would leave their path segment.
func (c *Client) Get(gv schema.GroupVersion) *rest.Request {
	return c.rest.Get().AbsPath(Path(gv))
}

// ReadJSON runs a request and decodes the parts of its reply that T has fields for.
func ReadJSON[T any](ctx context.Context, request *rest.Request) (reply T, err error) {
	body, err := request.SetHeader("Accept", runtime.ContentTypeJSON).MaxRetries(0).Stream(ctx)
	if err != nil {
		return reply, err
	}
	defer body.Close()
	if err := json.NewDecoder(io.LimitReader(body, maxReply)).Decode(&reply); err != nil {
		return reply, fmt.Errorf("the reply is malformed or over %d MiB: %w", maxReply>>20, err)
	}
	return reply, nil
}

// UpdateScale writes a scale subresource, and fills scale with the result.
func (c *Client) UpdateScale(ctx context.Context, resource schema.GroupVersionResource, scale *autoscalingv1.Scale) error {
	scale.APIVersion, scale.Kind = "autoscaling/v1", "Scale"
	body, err := json.Marshal(scale)
	if err != nil {
		return err
	}
	request := c.rest.Put().AbsPath(Path(resource.GroupVersion())).SetHeader("Content-Type", runtime.ContentTypeJSON).
		Namespace(scale.Namespace).Resource(resource.Resource).Name(scale.Name).SubResource("scale").Body(body)
	return write(ctx, request).Into(scale)
}

// SetDeletionCost annotates a Pod, unless it has been replaced by another of the same name.
func (c *Client) SetDeletionCost(ctx context.Context, pod *corev1.Pod, cost string) error {
	patch := fmt.Appendf(nil, `{"metadata":{"uid":%q,"annotations":{%q:%q}}}`, pod.UID, corev1.PodDeletionCost, cost)
	return write(ctx, c.rest.Patch(types.MergePatchType).AbsPath(Path(corev1.SchemeGroupVersion)).
		Namespace(pod.Namespace).Resource("pods").Name(pod.Name).Body(patch)).Error()
}

func write(ctx context.Context, request *rest.Request) rest.Result {
	ctx, cancel := context.WithTimeout(ctx, writeTimeout)
	defer cancel()
	return request.Param("fieldManager", FieldManager).Do(ctx)
}
