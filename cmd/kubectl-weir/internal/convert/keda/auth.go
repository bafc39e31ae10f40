package keda

import (
	"cmp"
	"fmt"

	"github.com/weir-autoscaler/weir/cmd/kubectl-weir/internal/convert/ledger"
)

// authentication is a TriggerAuthentication or a ClusterTriggerAuthentication.
// A parameter is taken from it only when a trigger asks for it.
type authentication struct {
	input      *ledger.Input
	parameters map[string]func() parameter
}

func (a authentication) parameter(names ...string) parameter {
	for _, name := range names {
		if read := a.parameters[name]; read != nil {
			return read()
		}
	}
	return parameter{}
}

func (t *trigger) authentication() authentication {
	ref := t.field.Get("authenticationRef")
	if !ref.Exists() {
		return authentication{}
	}
	name, kind := ref.Get("name").Required(), cmp.Or(ref.Get("kind").Text(), "TriggerAuthentication")
	namespace, secretsIn := t.in.Namespace, t.in.Namespace
	if kind == "ClusterTriggerAuthentication" {
		namespace, secretsIn = "", t.KEDANamespace
	} else if kind != "TriggerAuthentication" {
		ref.Get("kind").Fail("must be TriggerAuthentication or ClusterTriggerAuthentication")
	}
	a := authentication{input: t.Index.Find(kind, namespace, name), parameters: map[string]func() parameter{}}
	if a.input == nil {
		ref.Fail("%s %s is not in the input; add it with another -f", kind, name)
		return a
	}
	a.input.TakeEnvelope()
	// Labels describe the old resource, and nothing takes its place.
	a.input.Root.Get("metadata").Take()
	t.declare(a, a.input.Root.Get("spec"), secretsIn)
	if a.input.Has(ledger.Failed) {
		ref.Fail("%s %s has an error", kind, name)
	}
	return a
}

// declare lists the parameters in KEDA's order, in which a later one overrides an earlier.
// A parameter's own faults are the trigger's, so its field is the trigger's authenticationRef.
func (t *trigger) declare(a authentication, spec *ledger.Field, namespace string) {
	ref := t.field.Get("authenticationRef")
	each := func(entries *ledger.Field, read func(entry *ledger.Field) parameter) {
		for _, entry := range entries.Items() {
			name := entry.Get("parameter").Required()
			entry.IfUntaken("no converted trigger uses the parameter " + name)
			a.parameters[name] = func() parameter {
				entry.Take()
				return read(entry)
			}
		}
	}
	stored := func(kind string) func(*ledger.Field) parameter {
		return func(entry *ledger.Field) parameter {
			return t.stored(ref, storedKey{kind, namespace, entry.Get("name").Text(), entry.Get("key").Text()})
		}
	}
	each(spec.Get("env"), func(entry *ledger.Field) parameter {
		return t.fromEnv(ref, entry.Get("name").Text(), entry.Get("containerName").Text())
	})
	each(spec.Get("configMapTargetRef"), stored("ConfigMap"))
	each(spec.Get("secretTargetRef"), stored("Secret"))
	for _, store := range []string{"hashiCorpVault", "azureKeyVault", "gcpSecretManager", "awsSecretManager"} {
		each(spec.Get(store, "secrets"), func(*ledger.Field) parameter {
			return parameter{field: ref, elsewhere: fmt.Sprintf("the store that %s names", spec.Get(store).Path())}
		})
		spec.Get(store).Drop("Weir reads credentials from Secrets only")
	}
	each(spec.Get("boundServiceAccountToken"), func(entry *ledger.Field) parameter {
		entry.Drop("Weir mints no token for a backend; use a Secret of type kubernetes.io/service-account-token")
		return parameter{field: ref, elsewhere: "a token of the ServiceAccount that " + entry.Path() + " names"}
	})
}
