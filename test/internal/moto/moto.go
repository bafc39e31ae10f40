// Package moto runs moto's server, a local SQS and STS.
package moto

import (
	"context"
	"net/http"
	"path/filepath"
	"slices"
	"strconv"

	"github.com/aws/aws-sdk-go-v2/credentials"
	"github.com/aws/aws-sdk-go-v2/service/sqs"
	"github.com/aws/aws-sdk-go-v2/service/sqs/types"

	"github.com/weir-autoscaler/weir/test/internal/process"
	"github.com/weir-autoscaler/weir/test/internal/programs"
)

const (
	// Region is where CreateQueue makes queues.
	Region = "eu-west-1"
	// AccessKeyID and SecretAccessKey are made up: moto takes any.
	AccessKeyID, SecretAccessKey = "testing", "testing"

	batchLimit = 10
)

// Server is a running moto. It keeps its queues in memory, so a restart empties it.
type Server struct {
	*process.Process
	// Address is its host and port, and URL its endpoint.
	Address, URL string
	// SQS is a client for Region.
	SQS *sqs.Client
}

// Start runs a server with its log in dir. env holds moto's own settings, if any.
func Start(ctx context.Context, dir string, env ...string) (*Server, error) {
	path, err := programs.Find(ctx, "moto_server")
	if err != nil {
		return nil, err
	}
	port := process.FreePort()
	s := &Server{Address: process.Address(port), URL: "http://" + process.Address(port)}
	s.SQS = NewSQSClient(s.URL, Region)
	s.Process = &process.Process{
		Path:  path,
		Args:  []string{"--host", "127.0.0.1", "--port", strconv.Itoa(port)},
		Env:   append([]string{"AWS_EC2_METADATA_DISABLED=true"}, env...),
		Log:   filepath.Join(dir, "moto-"+strconv.Itoa(port)+".log"),
		Ready: process.Answering(http.DefaultClient, s.URL+"/moto-api/data.json"),
	}
	return s, s.Start(ctx)
}

// NewSQSClient returns a client that talks to endpoint alone, and looks nowhere for credentials.
func NewSQSClient(endpoint, region string) *sqs.Client {
	return sqs.New(sqs.Options{
		BaseEndpoint: &endpoint,
		Region:       region,
		Credentials:  credentials.NewStaticCredentialsProvider(AccessKeyID, SecretAccessKey, ""),
	})
}

// CreateQueue makes a standard queue and returns its URL.
func (s *Server) CreateQueue(ctx context.Context, name string) (string, error) {
	queue, err := s.SQS.CreateQueue(ctx, &sqs.CreateQueueInput{QueueName: &name})
	if err != nil {
		return "", err
	}
	return *queue.QueueUrl, nil
}

// Send puts n messages on a standard queue.
func (s *Server) Send(ctx context.Context, queueURL string, n int) error {
	entries := make([]types.SendMessageBatchRequestEntry, n)
	for i := range entries {
		entries[i] = types.SendMessageBatchRequestEntry{Id: new(strconv.Itoa(i)), MessageBody: new("job")}
	}
	for batch := range slices.Chunk(entries, batchLimit) {
		if _, err := s.SQS.SendMessageBatch(ctx, &sqs.SendMessageBatchInput{QueueUrl: &queueURL, Entries: batch}); err != nil {
			return err
		}
	}
	return nil
}
