package sqs

import (
	"context"
	"path"
	"strconv"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/sqs"
	"github.com/aws/aws-sdk-go-v2/service/sqs/types"

	"github.com/weir-autoscaler/weir/sources/api/v1alpha1"
	"github.com/weir-autoscaler/weir/sources/internal/awsauth"
	"github.com/weir-autoscaler/weir/sources/internal/collect"
	"github.com/weir-autoscaler/weir/sources/series"
)

var attributes = map[v1alpha1.MessageState]types.QueueAttributeName{
	v1alpha1.Visible:  types.QueueAttributeNameApproximateNumberOfMessages,
	v1alpha1.InFlight: types.QueueAttributeNameApproximateNumberOfMessagesNotVisible,
	v1alpha1.Delayed:  types.QueueAttributeNameApproximateNumberOfMessagesDelayed,
}

// states are in the order of their metrics in the plan.
var states = []v1alpha1.MessageState{v1alpha1.Visible, v1alpha1.InFlight, v1alpha1.Delayed}

// depth is the number of messages in each state.
type depth map[v1alpha1.MessageState]float64

// reader asks SQS about one queue.
type reader struct {
	api *sqs.Client
	// url is the queue's bare name until SQS has given its URL.
	url string
}

func (r *reader) read(ctx context.Context) (depth, error) {
	action := "reading SQS queue " + path.Base(r.url)
	if !strings.Contains(r.url, "/") {
		found, err := r.api.GetQueueUrl(ctx, &sqs.GetQueueUrlInput{QueueName: &r.url})
		if err != nil {
			return nil, awsauth.Explain("looking up SQS queue "+r.url, err)
		}
		if !strings.HasSuffix(aws.ToString(found.QueueUrl), "/"+r.url) {
			return nil, collect.Fail(collect.BadResponse, action+": the reply lacks the queue's URL")
		}
		r.url = *found.QueueUrl
	}
	input := &sqs.GetQueueAttributesInput{QueueUrl: &r.url}
	for _, state := range states {
		input.AttributeNames = append(input.AttributeNames, attributes[state])
	}
	reply, err := r.api.GetQueueAttributes(ctx, input)
	if err != nil {
		return nil, awsauth.Explain(action, err)
	}
	counts := make(depth, len(states))
	for _, state := range states {
		name := string(attributes[state])
		count, err := strconv.ParseUint(reply.Attributes[name], 10, 63)
		if err != nil {
			return nil, collect.Fail(collect.BadResponse, action+": the reply has no count for "+name)
		}
		counts[state] = float64(count)
	}
	return counts, nil
}

// reading is the outcome of one call.
type reading struct {
	depth depth
	err   error
	at    time.Time
	took  time.Duration
}

func (r reading) result(backlogOf []v1alpha1.MessageState) collect.Result {
	if r.err != nil {
		return collect.Result{Err: r.err, Took: r.took}
	}
	if len(backlogOf) == 0 {
		backlogOf = []v1alpha1.MessageState{v1alpha1.Visible, v1alpha1.InFlight}
	}
	backlog := 0.0
	for _, state := range backlogOf {
		backlog += r.depth[state]
	}
	var hints series.Hints
	switch {
	case r.depth[v1alpha1.InFlight] > 0:
		hints.NeedsOne = "SQS messages are in flight"
	case r.depth[v1alpha1.Delayed] > 0:
		hints.NeedsOne = "SQS messages are delayed"
	}
	sample := func(value float64) series.Sample {
		return series.Sample{Time: r.at, Items: []series.Item{{Value: value}}, Hints: hints}
	}
	result := collect.Result{Samples: []series.Sample{sample(backlog)}, Took: r.took}
	for _, state := range states {
		result.Samples = append(result.Samples, sample(r.depth[state]))
	}
	return result
}
