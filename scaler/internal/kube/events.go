package kube

import (
	"context"
	"encoding/json"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/record"
)

// Recorder returns a recorder of events that calls wait before each write.
func (c *Client) Recorder(ctx context.Context, wait func()) record.EventRecorder {
	broadcaster := record.NewBroadcaster(record.WithContext(ctx), record.WithCorrelatorOptions(record.CorrelatorOptions{
		// The stock filter shares one budget among an object's events, so a run
		// of rescales would silence the warning that explains them.
		SpamKeyFunc: func(event *corev1.Event) string { return string(event.InvolvedObject.UID) + event.Reason },
		QPS:         1.0 / 30,
	}))
	broadcaster.StartRecordingToSink(eventSink{ctx, c, wait})
	return broadcaster.NewRecorder(runtime.NewScheme(), corev1.EventSource{Component: FieldManager})
}

type eventSink struct {
	ctx    context.Context
	client *Client
	wait   func()
}

func (s eventSink) Create(event *corev1.Event) (*corev1.Event, error) {
	return s.whole(s.client.rest.Post(), event)
}

func (s eventSink) Update(event *corev1.Event) (*corev1.Event, error) {
	return s.whole(s.client.rest.Put().Name(event.Name), event)
}

func (s eventSink) Patch(event *corev1.Event, patch []byte) (*corev1.Event, error) {
	return s.send(s.client.rest.Patch(types.StrategicMergePatchType).Name(event.Name).Body(patch), event.Namespace)
}

func (s eventSink) whole(request *rest.Request, event *corev1.Event) (*corev1.Event, error) {
	body, err := json.Marshal(event)
	if err != nil {
		return nil, err
	}
	return s.send(request.SetHeader("Content-Type", runtime.ContentTypeJSON).Body(body), event.Namespace)
}

func (s eventSink) send(request *rest.Request, namespace string) (*corev1.Event, error) {
	s.wait()
	written := &corev1.Event{}
	return written, write(s.ctx, request.AbsPath(Path(corev1.SchemeGroupVersion)).Namespace(namespace).Resource("events")).Into(written)
}
