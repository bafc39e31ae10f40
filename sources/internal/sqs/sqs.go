// Package sqs reads the depth of Amazon SQS queues.
package sqs

import (
	"context"
	"crypto/sha256"
	"strings"
	"sync"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/sqs"

	"github.com/weir-autoscaler/weir/sources/api/v1alpha1"
	"github.com/weir-autoscaler/weir/sources/internal/awsauth"
	"github.com/weir-autoscaler/weir/sources/internal/collect"
	"github.com/weir-autoscaler/weir/sources/internal/fetch"
	"github.com/weir-autoscaler/weir/sources/internal/netguard"
	"github.com/weir-autoscaler/weir/sources/internal/shared"
	"github.com/weir-autoscaler/weir/sources/series"
)

// Collector polls each queue once for all the sources that read it with equal credentials.
type Collector struct {
	guard      netguard.Guard
	identities *awsauth.Identities
	clients    shared.Values[clientKey, *sqs.Client]
	queues     shared.Values[queueKey, *queue]
	// ownEndpoint is the one in Weir's environment, if any. The SDK tells it only through a client.
	ownEndpoint func() string
}

type clientKey struct {
	identity         [sha256.Size]byte
	region, endpoint string
}

type queueKey struct {
	clientKey
	url string
}

// New returns the collector of sqs sources.
func New(guard netguard.Guard, identities *awsauth.Identities) *Collector {
	return &Collector{guard: guard, identities: identities, ownEndpoint: sync.OnceValue(func() string {
		return aws.ToString(sqs.NewFromConfig(identities.Config("", nil, nil)).Options().BaseEndpoint)
	})}
}

// Plan implements collect.Collector.
func (*Collector) Plan(name string, spec *v1alpha1.MetricSourceSpec) collect.Plan {
	plan := collect.Plan{Secrets: []string{spec.SQS.SecretName}}
	for _, suffix := range []string{"_backlog", "_visible", "_in_flight", "_delayed"} {
		plan.Metrics = append(plan.Metrics, series.Metric{Name: name + suffix, Semantics: v1alpha1.Total})
	}
	return plan
}

// Start implements collect.Collector.
func (c *Collector) Start(ctx context.Context, source collect.Source, publish func(collect.Result)) error {
	spec := source.Spec.SQS
	region, err := regionOf(spec)
	if err != nil {
		return err
	}
	credentials, err := c.identities.Credentials(source, &spec.AWSIdentity, region)
	if err != nil {
		return err
	}
	if err := checkEndpoint(spec, c.ownEndpoint()); err != nil {
		return err
	}

	key := queueKey{
		clientKey{awsauth.Fingerprint(source, &spec.AWSIdentity), region, strings.TrimSuffix(spec.Endpoint, "/")},
		strings.TrimSuffix(spec.QueueURL, "/"),
	}
	q := c.queues.Use(ctx, key, func(life context.Context) *queue {
		client := c.clients.Use(life, key.clientKey, func(life context.Context) *sqs.Client {
			return c.newClient(life, key.clientKey, credentials)
		})
		q := newQueue((&reader{api: client, url: key.url}).read)
		go q.run(life)
		return q
	})
	q.subscribe(ctx, source.Interval, func(r reading) { publish(r.result(spec.BacklogOf)) })
	return nil
}

func (c *Collector) newClient(life context.Context, key clientKey, credentials aws.CredentialsProvider) *sqs.Client {
	transport := fetch.NewTransport(c.guard, nil)
	context.AfterFunc(life, transport.CloseIdleConnections)
	config := c.identities.Config(key.region, credentials, fetch.NewClient(transport, nil, awsauth.MaxReply))
	return sqs.NewFromConfig(config, func(o *sqs.Options) {
		if key.endpoint != "" {
			o.BaseEndpoint = &key.endpoint
		}
	})
}
