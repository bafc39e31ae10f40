package convert

import (
	"fmt"
	"strings"
	"testing"
)

func scaledObject(spec string, triggers ...string) string {
	return fmt.Sprintf("---\napiVersion: keda.sh/v1alpha1\nkind: ScaledObject\nmetadata: {name: app}\nspec: {scaleTargetRef: {name: app}, triggers: [%s], %s}\n",
		strings.Join(triggers, ","), spec)
}

func annotated(annotation string) string {
	return strings.Replace(scaledObject("", kafkaTrigger("")), "{name: app}", "{name: app, annotations: {autoscaling.keda.sh/"+annotation+"}}", 1)
}

func trigger(kind, metadata string) string {
	return fmt.Sprintf("{type: %s, metadata: {%s}}", kind, metadata)
}

func kafkaTrigger(metadata string) string {
	return trigger("kafka", "bootstrapServers: 'kafka:9092', consumerGroup: g, "+metadata)
}

func sqsTrigger(metadata string) string {
	return trigger("aws-sqs-queue", "queueURL: jobs, awsRegion: eu-west-1, "+metadata)
}

func prometheusTrigger(metadata string) string {
	return trigger("prometheus", "serverAddress: 'https://p', query: up, threshold: 2, "+metadata)
}

// authenticated is a ScaledObject with one trigger, and the TriggerAuthentication that it refers to.
func authenticated(trigger, spec string) string {
	return scaledObject("", "{authenticationRef: {name: auth}, "+trigger[1:]) +
		"---\napiVersion: keda.sh/v1alpha1\nkind: TriggerAuthentication\nmetadata: {name: auth}\nspec: {" + spec + "}\n"
}

// fromSecret takes each parameter from the key of the same name in the Secret s.
func fromSecret(parameters ...string) string {
	for i, p := range parameters {
		parameters[i] = fmt.Sprintf("{parameter: %s, name: s, key: %[1]s}", p)
	}
	return "secretTargetRef: [" + strings.Join(parameters, ",") + "]"
}

const (
	cpuTrigger  = "{type: cpu, metricType: Utilization, metadata: {value: '50'}}"
	cronTrigger = "{type: cron, metadata: {timezone: UTC, start: 0 8 * * *, end: 0 18 * * *, desiredReplicas: '3'}}"
	workload    = "---\nkind: Deployment\nmetadata: {name: app}\nspec: {template: {spec: {serviceAccountName: worker, " +
		"containers: [{name: a, env: [{name: KEY, value: hunter2}, {name: ID, valueFrom: {secretKeyRef: {name: s, key: id}}}]}]}}}\n"
)

func TestScaledObjectBounds(t *testing.T) {
	least := func(n string) map[string]string { return map[string]string{"Autoscaler.spec.minReplicas": n} }
	checkAll(t, map[string]conversion{
		"defaults": {input: scaledObject("", kafkaTrigger("")), want: map[string]string{"Autoscaler.spec": `{minReplicas: 0, maxReplicas: 100,
			scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: app}, scaleToZero: {cooldown: 5m0s},
			metrics: [{type: External, external: {metric: {name: app_lag}, target: {type: AverageValue, averageValue: "10"}}}]}`}},
		"CPU alone never sleeps": {input: scaledObject("", cpuTrigger), want: least("1")},
		"a schedule alone":       {input: scaledObject("", cronTrigger), want: map[string]string{"Autoscaler.spec.minReplicas": "0", "Autoscaler.spec.metrics": "[]"}},
		"a schedule and CPU":     {input: scaledObject("", cronTrigger, cpuTrigger), want: least("0")},
		"no cooldown":            {input: scaledObject("cooldownPeriod: 0", kafkaTrigger("")), want: map[string]string{"Autoscaler.spec.scaleToZero": "cooldown: 1s"}},
		"settings for a zero that never comes": {
			input: scaledObject("minReplicaCount: 2, cooldownPeriod: 9, idleReplicaCount: 1", kafkaTrigger("activationLagThreshold: '3'")), want: least("2"),
			said: []string{"not carried: spec.cooldownPeriod", "not carried: spec.idleReplicaCount", "activation thresholds apply only at zero"},
		},
		"a lost trigger keeps it awake": {
			input: scaledObject("", kafkaTrigger(""), trigger("redis", "password: hunter2")), want: least("1"),
			said: []string{"spec.triggers[1]: Weir has no source for a redis trigger"},
		},
		"no trigger converts": {input: scaledObject("", trigger("redis", "")), fails: true, said: []string{"(found redis)"}},
		"a formula":           {input: scaledObject("advanced: {scalingModifiers: {formula: a+b}}", kafkaTrigger("")), fails: true, said: []string{"formula"}},
		"a bad threshold":     {input: scaledObject("", kafkaTrigger("lagThreshold: lots")), fails: true, said: []string{"spec.triggers[0].metadata.lagThreshold: must be a number"}},
		"a bad schedule":      {input: scaledObject("", strings.Replace(cronTrigger, "0 8", "0 88", 1)), fails: true, said: []string{"metadata.start: must be five cron fields"}},
		"a bad time zone":     {input: scaledObject("", strings.Replace(cronTrigger, "UTC", "Mars/Base", 1)), fails: true, said: []string{"timeZone"}},
		"cached metrics keep their interval": {
			input: scaledObject("pollingInterval: 120", "{useCachedMetrics: true, "+sqsTrigger("")[1:]), want: map[string]string{"MetricSource.spec.interval": "2m0s"},
		},
		"a fallback that keeps the count": {
			input: scaledObject("fallback: {failureThreshold: 1, replicas: 9, behavior: currentReplicas}", kafkaTrigger("")),
			want:  map[string]string{"Autoscaler.spec.fallback": "null"},
		},
		"paused":            {input: annotated("paused: 'yes'"), want: map[string]string{"Autoscaler.spec.mode": "Observe"}},
		"not paused":        {input: annotated("paused: 'false'"), want: map[string]string{"Autoscaler.spec.mode": "null", "Autoscaler.metadata.annotations": "null"}},
		"scale-in paused":   {input: annotated("paused-scale-in: 'true'"), want: map[string]string{"Autoscaler.spec.behavior": "scaleDown: {selectPolicy: Disabled}"}},
		"forced activation": {input: annotated("force-activation: 'true'"), want: least("1")},
	})
}

func TestKafkaLogins(t *testing.T) {
	sasl := func(want string) map[string]string { return map[string]string{"MetricSource.spec.kafka.sasl": want} }
	checkAll(t, map[string]conversion{
		"a Secret with Weir's keys": {
			input: authenticated(kafkaTrigger("sasl: plaintext"), fromSecret("username", "password")),
			want:  sasl("{mechanism: PLAIN, secretName: s}"), said: []string{"kubectl label --overwrite secret s weir.io/source-secret=true"},
		},
		"switches in a Secret that is not there": {
			input: authenticated(kafkaTrigger(""), fromSecret("sasl", "tls", "username", "password")),
			want:  map[string]string{"MetricSource.spec.kafka.tls": "{}", "MetricSource.spec.kafka.sasl.mechanism": "SCRAM-SHA-512"},
			said:  []string{"check the guess sasl: scram_sha512; the true value is in the key sasl of Secret s"},
		},
		"a wrong switch is not quoted": {
			input: authenticated(kafkaTrigger(""), fromSecret("sasl")) + "---\nkind: Secret\nmetadata: {name: s}\ndata: {sasl: aHVudGVyMg==}",
			fails: true, said: []string{"sasl must be one of"},
		},
		"plain text under data": {
			input: authenticated(kafkaTrigger(""), fromSecret("tls")) + "---\nkind: Secret\nmetadata: {name: s}\ndata: {tls: hunter2}",
			said:  []string{"must be base64", "check the guess tls: enable"},
		},
		"OAuth": {
			input: authenticated(kafkaTrigger("sasl: oauthbearer"), fromSecret("username", "password", "oauthTokenEndpointUri", "scopes", "oauthExtensions")) +
				"---\nkind: Secret\nmetadata: {name: s}\nstringData: {password: hunter2, oauthTokenEndpointUri: 'https://id/token', scopes: 'a,b', oauthExtensions: x=1}",
			want: sasl("{mechanism: OAUTHBEARER, secretName: app-weir-sasl, oauth: {tokenURL: 'https://id/token', scopes: [a, b], extensions: {x: '1'}}}"),
			said: []string{`--from-file=clientSecret=<(kubectl get secret s -o go-template='{{index .data "password" | base64decode}}')`},
		},
		"MSK": {
			input: authenticated(kafkaTrigger("sasl: oauthbearer, saslTokenProvider: aws_msk_iam, tls: enable, awsRegion: eu-west-1"),
				"podIdentity: {provider: aws, roleArn: 'arn:aws:iam::123456789012:role/r'}"),
			want: sasl("{mechanism: AWS_MSK_IAM, aws: {region: eu-west-1, roleARN: 'arn:aws:iam::123456789012:role/r'}}"),
		},
		"Vault": {
			input: authenticated(kafkaTrigger("sasl: plaintext"), "hashiCorpVault: {credential: {token: hunter2}, secrets: [{parameter: username}, {parameter: password}]}"),
			said:  []string{"first set $WEIR_PASSWORD to the value in the store that spec.hashiCorpVault names", "not carried: spec.hashiCorpVault"},
		},
		"across the cluster": {
			input: strings.NewReplacer("kind: TriggerAuth", "kind: ClusterTriggerAuth", "Ref: {name: auth", "Ref: {kind: ClusterTriggerAuthentication, name: auth").
				Replace(authenticated(kafkaTrigger("sasl: plaintext"), fromSecret("username", "password"))),
			want: sasl("{mechanism: PLAIN, secretName: app-weir-sasl}"), said: []string{"<(kubectl -n keda get secret s "},
		},
		"Kerberos":          {input: scaledObject("", kafkaTrigger("sasl: gssapi")), fails: true, said: []string{"Kerberos"}},
		"no authentication": {input: scaledObject("", "{authenticationRef: {name: auth}, "+kafkaTrigger("")[1:]), fails: true, said: []string{"TriggerAuthentication auth is not in the input"}},
		"a name that is not fit for a shell": {
			input: authenticated(kafkaTrigger("tls: enable"), "secretTargetRef: [{parameter: ca, name: 's; ls', key: ca}]"),
			fails: true, said: []string{"must name a Secret and one of its keys"},
		},
		"a variable of a workload that is not there": {
			input: scaledObject("", kafkaTrigger("topicFromEnv: TOPIC")), fails: true, said: []string{"the environment of Deployment app; add that to the input"},
		},
	})
}

func TestSQSAndPrometheusTriggers(t *testing.T) {
	checkAll(t, map[string]conversion{
		"visible messages only": {input: scaledObject("", sqsTrigger("scaleOnInFlight: 'false'")), want: map[string]string{
			"Autoscaler.spec.metrics": `[{type: External, external: {metric: {name: app_visible}, target: {type: AverageValue, averageValue: "5"}}}]`,
		}, said: []string{"uses Weir's own AWS identity"}},
		"the workload's identity": {
			input: authenticated(sqsTrigger(""), "podIdentity: {provider: aws, identityOwner: workload}") + workload,
			want:  map[string]string{"MetricSource.spec.sqs.serviceAccountName": "worker"}, said: []string{"serviceaccount worker weir.io/source-identity=true"},
		},
		"a role that is not known is never Weir's own identity": {input: authenticated(sqsTrigger(""), fromSecret("awsRoleArn")), fails: true},
		"keys in the environment": {
			input: scaledObject("", sqsTrigger("awsAccessKeyIDFromEnv: ID, awsSecretAccessKeyFromEnv: KEY")) + workload,
			want:  map[string]string{"MetricSource.spec.sqs.secretName": "app-weir-aws"}, said: []string{"$WEIR_AWS_SECRET_ACCESS_KEY", `.data "id"`},
		},
		"Prometheus with all options": {
			input: authenticated(prometheusTrigger("namespace: shop, queryParameters: 'dedup=true', timeout: '1500', unsafeSsl: 'true', authModes: bearer"), fromSecret("bearerToken")),
			want: map[string]string{"MetricSource.spec.prometheus": `{url: "https://p", parameters: {namespace: shop, dedup: "true"}, timeout: 1.5s,
				tls: {insecureSkipVerify: true}, bearer: {secretName: app-weir-bearer}, metrics: [{name: app_value, query: up, semantics: Total, emptyIsZero: true}]}`},
		},
		"a password in the address": {
			input: scaledObject("", trigger("prometheus", "serverAddress: 'http://me:hunter2@p', query: up, threshold: '1'")),
			want:  map[string]string{"MetricSource.spec.prometheus.url": "http://p", "MetricSource.spec.prometheus.basic": "secretName: app-weir-basic"},
		},
	})
}
