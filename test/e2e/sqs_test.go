package e2e

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/credentials"
	"github.com/aws/aws-sdk-go-v2/credentials/stscreds"
	"github.com/aws/aws-sdk-go-v2/service/sqs"
	"github.com/aws/aws-sdk-go-v2/service/sts"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/weir-autoscaler/weir/test/internal/cluster"
	"github.com/weir-autoscaler/weir/test/internal/moto"
	"github.com/weir-autoscaler/weir/test/internal/weir"
)

const sqsKeys = "AWS_ACCESS_KEY_ID: id, AWS_SECRET_ACCESS_KEY: key"

// fillQueue makes a queue with n messages, and returns its URL.
func (e *env) fillQueue(client *sqs.Client, name string, n int) string {
	input, fifo := &sqs.CreateQueueInput{QueueName: &name}, strings.HasSuffix(name, ".fifo")
	if fifo {
		input.Attributes = map[string]string{"FifoQueue": "true", "ContentBasedDeduplication": "true"}
	}
	queue, err := client.CreateQueue(e.ctx, input)
	require.NoError(e.t, err)
	for i := range n {
		message := &sqs.SendMessageInput{QueueUrl: queue.QueueUrl, MessageBody: new(fmt.Sprint(i))}
		if fifo {
			message.MessageGroupId = message.MessageBody
		}
		_, err := client.SendMessage(e.ctx, message)
		require.NoError(e.t, err)
	}
	return *queue.QueueUrl
}

// slowSource is polled once a second, since moto is costly to call.
func slowSource(name, spec string) string {
	return strings.Replace(quickSource(name, spec), "200ms", "1s", 1)
}

func TestSQSCountsStandardAndFIFOQueuesInTwoRegions(t *testing.T) {
	e, server := newEnv(t), sharedMoto(t)
	ohio := moto.NewSQSClient(server.URL, "us-east-2")
	standard, fifo := e.fillQueue(server.SQS, e.ns, 5), e.fillQueue(ohio, e.ns+".fifo", 3)
	_, err := server.SQS.SendMessage(e.ctx, &sqs.SendMessageInput{QueueUrl: &standard, MessageBody: new("later"), DelaySeconds: 900})
	require.NoError(t, err)
	_, err = server.SQS.ReceiveMessage(e.ctx, &sqs.ReceiveMessageInput{QueueUrl: &standard, MaxNumberOfMessages: 2, VisibilityTimeout: 1200})
	require.NoError(t, err)

	e.apply(labelledSecret("aws", sqsKeys))
	for name, fields := range map[string]string{
		"standard": "queueURL: " + strings.Replace(standard, server.URL, "https://sqs.eu-west-1.amazonaws.com", 1),
		"fifo":     "queueURL: " + strings.Replace(fifo, server.URL, "https://sqs.us-east-2.amazonaws.com", 1),
		"named":    "region: us-east-2, queueURL: " + e.ns + ".fifo",
		"astray":   "region: us-east-2, queueURL: " + standard,
	} {
		e.apply(slowSource(name, fmt.Sprintf("sqs: {endpoint: %q, secretName: aws, %s }", server.URL, fields)))
	}
	for metric, want := range map[string]float64{
		"standard_backlog": 5, "standard_visible": 3, "standard_in_flight": 2, "standard_delayed": 1, "fifo_backlog": 3, "named_backlog": 3,
	} {
		e.waitExternal(metric, want)
	}
	e.waitSourceReason("astray", "NotFound", "no such queue in this region")
	e.waitRefusal(e.externalPath("astray_backlog", ""), http.StatusServiceUnavailable, "no such queue")
}

func TestSQSExampleWakesWorkersWhoDrainTheQueue(t *testing.T) {
	e, server := newEnv(t), sharedMoto(t)
	queue := e.fillQueue(server.SQS, e.ns, 1)
	held, err := server.SQS.ReceiveMessage(e.ctx, &sqs.ReceiveMessageInput{QueueUrl: &queue, VisibilityTimeout: 1200})
	require.NoError(t, err)
	e.deploy("worker", 0, "sqs", "--endpoint="+server.URL, "--queue-url="+queue, "--rate=4")
	e.applyExample("sqs.yaml",
		"123456789012/jobs", "123456789012/"+e.ns+"\n    endpoint: "+server.URL,
		"  sqs:", "  interval: 500ms\n  sqs:",
		"jobs_backlog", "jobs_visible", // So that the metric itself does not keep the last replica.
		"  maxReplicas: 20", "  maxReplicas: 3\n  behavior: {scaleDown: {stabilizationWindowSeconds: 2}}")

	require.NoError(t, server.Send(e.ctx, queue, 40))
	e.waitReplicas("worker", 3)
	e.waitExternal("jobs_backlog", 1)

	// The metric reads 0, and yet a message in flight keeps the last replica.
	e.waitReplicas("worker", 1)
	e.keepsReplicas("worker", 1, 4*time.Second)
	_, err = server.SQS.DeleteMessage(e.ctx, &sqs.DeleteMessageInput{QueueUrl: &queue, ReceiptHandle: held.Messages[0].ReceiptHandle})
	require.NoError(t, err)
	e.waitReplicas("worker", 0)
}

// moto keeps accounts apart, so the depth read shows whose credentials read it.
func TestSQSIdentitiesReachTheirOwnAccounts(t *testing.T) {
	e, server := newPrivateEnv(t, cluster.Options{NoPods: true}), sharedMoto(t)
	const role = "arn:aws:iam::210987654321:role/jobs"
	session, err := stscreds.NewAssumeRoleProvider(sts.New(sts.Options{
		BaseEndpoint: &server.URL, Region: moto.Region, Credentials: server.SQS.Options().Credentials,
	}), role).Retrieve(e.ctx)
	require.NoError(t, err)
	e.fillQueue(server.SQS, e.ns, 1)
	e.fillQueue(sqs.New(server.SQS.Options(), func(o *sqs.Options) {
		o.Credentials = credentials.StaticCredentialsProvider{Value: session}
	}), e.ns, 2)

	e.installWeir(weir.Options{
		Args: []string{"--aws-identity-namespaces=" + e.ns},
		Env:  []string{"AWS_ENDPOINT_URL=" + server.URL, "AWS_ACCESS_KEY_ID=own", "AWS_SECRET_ACCESS_KEY=own"},
	})
	e.apply(labelledSecret("aws", sqsKeys))
	e.applyf(`
apiVersion: v1
kind: ServiceAccount
metadata: {name: worker, labels: {weir.io/source-identity: "true"}, annotations: {eks.amazonaws.com/role-arn: %q}}
`, role)
	e.kubectl("create", "role", "weir", "--verb=get,create", "--resource=serviceaccounts,serviceaccounts/token", "--resource-name=worker")
	e.kubectl("create", "rolebinding", "weir", "--role=weir", "--serviceaccount="+weir.Namespace+":weir")

	assume := fmt.Sprintf("roleARN: %q, externalID: shop", role)
	for name, fields := range map[string]string{
		"own": "", "ownrole": assume, "keys": "secretName: aws", "keysrole": "secretName: aws, " + assume, "account": "serviceAccountName: worker",
	} {
		e.apply(slowSource(name, fmt.Sprintf("sqs: {queueURL: %s, region: %s, %s}", e.ns, moto.Region, fields)))
	}
	for name, want := range map[string]float64{"own": 1, "ownrole": 2, "keys": 1, "keysrole": 2, "account": 2} {
		e.waitExternal(name+"_backlog", want)
	}

	e.apply(labelledSecret("aws", fmt.Sprintf("AWS_ACCESS_KEY_ID: %q, AWS_SECRET_ACCESS_KEY: %q, AWS_SESSION_TOKEN: %q",
		session.AccessKeyID, session.SecretAccessKey, session.SessionToken)))
	e.waitExternal("keys_backlog", 2)
	assert.NotContains(t, e.weir.Output(), session.SecretAccessKey)
}
