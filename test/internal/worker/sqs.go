package main

import (
	"context"
	"flag"
	"log"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/sqs"
	"github.com/aws/aws-sdk-go-v2/service/sqs/types"

	"github.com/weir-autoscaler/weir/test/internal/moto"
)

// sqsBatchLimit is the most that SQS takes or gives in one call.
const sqsBatchLimit = 10

func consumeSQS(flags *flag.FlagSet) func(context.Context) error {
	var (
		endpoint = flags.String("endpoint", "", "URL of the local SQS server")
		region   = flags.String("region", moto.Region, "the queue's region")
		queueURL = flags.String("queue-url", "", "the queue")
		rate     = flags.Float64("rate", 10, "messages a second; each is in flight while it is worked on")
	)
	return func(ctx context.Context) error {
		client, speed := moto.NewSQSClient(*endpoint, *region), &pace{perSecond: *rate}
		for ctx.Err() == nil {
			if err := handleBatch(ctx, client, queueURL, speed); err != nil && ctx.Err() == nil {
				log.Print(err)
				sleep(ctx, time.Second)
			}
		}
		return nil
	}
}

// handleBatch finishes what it has received even when told to stop, so that nothing stays in flight.
func handleBatch(ctx context.Context, client *sqs.Client, queueURL *string, speed *pace) error {
	finish := context.WithoutCancel(ctx)
	received, err := client.ReceiveMessage(finish, &sqs.ReceiveMessageInput{
		QueueUrl:            queueURL,
		MaxNumberOfMessages: int32(min(sqsBatchLimit, max(1, speed.perSecond))),
		WaitTimeSeconds:     1,
	})
	if err != nil || len(received.Messages) == 0 {
		return err
	}
	speed.take(ctx, len(received.Messages))
	done := &sqs.DeleteMessageBatchInput{QueueUrl: queueURL}
	for _, message := range received.Messages {
		done.Entries = append(done.Entries, types.DeleteMessageBatchRequestEntry{Id: message.MessageId, ReceiptHandle: message.ReceiptHandle})
	}
	_, err = client.DeleteMessageBatch(finish, done)
	return err
}
