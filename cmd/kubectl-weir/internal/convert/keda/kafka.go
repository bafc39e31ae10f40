package keda

import (
	"slices"
	"strings"

	"github.com/weir-autoscaler/weir/cmd/kubectl-weir/internal/convert/ledger"
	sources "github.com/weir-autoscaler/weir/sources/api/v1alpha1"
)

// kafkaSwitches says what Weir does in place of each switch that is on.
var kafkaSwitches = [][2]string{
	{"allowIdleConsumers", "a Kafka metric asks for at most one replica a partition"},
	{"excludePersistentLag", "stuck partitions stay in the lag; they are left out of the demand metric, which you can scale on instead"},
	{"scaleToZeroOnInvalidOffset", "a group with no commits keeps one replica, so that no message is skipped"},
	{"limitToPartitionsWithLag", "the cap is the number of partitions, with or without lag"},
	{"ensureEvenDistributionOfPartitions", "counts are not rounded up to a divisor of the number of partitions"},
}

func (t *trigger) kafka() {
	topics := list(t.setting("topic").needed())
	slices.Sort(topics)
	kafka := &sources.KafkaSource{
		Brokers:     list(t.required("bootstrapServers")),
		Group:       t.required("consumerGroup"),
		Topics:      slices.Compact(topics),
		OffsetReset: sources.KafkaOffsetReset(t.choice("offsetResetPolicy", "latest", "earliest")),
	}
	t.source.Spec.Kafka = kafka
	t.scaleOn(t.source.Name+"_lag", "lagThreshold", "10", "activationLagThreshold")

	for _, sw := range kafkaSwitches {
		if field := t.metadata.Get(sw[0]); field.Bool(false) {
			field.Drop("%s", sw[1])
		}
	}
	t.metadata.Get("partitionLimitation").Drop("Weir reads every partition of a topic, so the lag will be larger")
	t.metadata.Get("version").Drop("Weir agrees the protocol version with the brokers")

	if t.choiceOrGuess("tls", "enable", "disable", "enable") == "enable" {
		kafka.TLS = t.tls(true)
	}
	kafka.SASL = t.sasl()
}

func (t *trigger) sasl() *sources.KafkaSASL {
	// SCRAM is the guess that cannot give the password away.
	guess := "scram_sha512"
	if t.auth.parameters["oauthTokenEndpointUri"] != nil {
		guess = "oauthbearer"
	}
	mode := t.choiceOrGuess("sasl", guess, "none", "plaintext", "scram_sha256", "scram_sha512", "oauthbearer", "aws_msk_iam", "gssapi")
	if mode == "oauthbearer" && t.choice("saslTokenProvider", "bearer", "aws_msk_iam") == "aws_msk_iam" {
		mode = "aws_msk_iam"
	}
	switch mode {
	case "", "none":
		return nil
	case "gssapi":
		t.setting("sasl").field.Fail("Weir has no Kerberos (gssapi) login")
		return nil
	case "aws_msk_iam":
		return &sources.KafkaSASL{
			Mechanism: sources.KafkaAWSMSKIAM,
			AWS:       &sources.KafkaAWS{Region: t.setting("awsRegion").needed(), AWSIdentity: t.awsIdentity()},
		}
	case "oauthbearer":
		extensions := t.setting("oauthExtensions")
		return &sources.KafkaSASL{
			Mechanism:  sources.KafkaOAuthBearer,
			SecretName: t.login("sasl", "clientID", "clientSecret"),
			OAuth: &sources.KafkaOAuth{
				TokenURL:   t.required("oauthTokenEndpointUri"),
				Scopes:     list(t.setting("scopes").needed()),
				Extensions: pairs(extensions.field, extensions.needed()),
			},
		}
	}
	mechanisms := map[string]sources.KafkaMechanism{
		"plaintext": sources.KafkaPlain, "scram_sha256": sources.KafkaSCRAMSHA256, "scram_sha512": sources.KafkaSCRAMSHA512,
	}
	return &sources.KafkaSASL{Mechanism: mechanisms[mode], SecretName: t.login("sasl", "username", "password")}
}

// choice returns a setting that must be one of the options, or "" if it is absent or wrong.
func (t *trigger) choice(name string, options ...string) string {
	p := t.setting(name)
	if text := p.needed(); text != "" && !slices.Contains(options, text) {
		p.field.Fail("%s must be one of %s", name, strings.Join(options, ", "))
		return ""
	}
	return p.text
}

// choiceOrGuess is for the switches that people keep in a Secret beside the
// password. Without that Secret it makes the safe guess, and says so.
func (t *trigger) choiceOrGuess(name, guess string, options ...string) string {
	p := t.setting(name)
	if p.elsewhere == "" {
		return t.choice(name, options...)
	}
	p.field.Note(ledger.ToDo, "check the guess %s: %s; the true value is in %s, which the input does not give", name, guess, p.elsewhere)
	return guess
}
