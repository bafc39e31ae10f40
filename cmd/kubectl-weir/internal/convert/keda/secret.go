package keda

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/weir-autoscaler/weir/cmd/kubectl-weir/internal/convert/ledger"
	sources "github.com/weir-autoscaler/weir/sources/api/v1alpha1"
)

// credentials maps the keys that Weir reads from a Secret to KEDA's parameters.
type credentials map[string]parameter

// secret returns the name of a Secret for these credentials, or "" if none
// exists, and says how to get that Secret ready. No value is ever printed.
func (t *trigger) secret(purpose string, wanted credentials) string {
	maps.DeleteFunc(wanted, func(_ string, p parameter) bool { return !p.exists() })
	if len(wanted) == 0 {
		return ""
	}
	name := wanted.reusable(t.in.Namespace)
	if name == "" {
		return t.newSecret(purpose, wanted)
	}
	if !t.hasLabel("Secret", name, sources.SecretLabel) {
		t.in.Add(ledger.Note{Level: ledger.ToDo, Text: fmt.Sprintf("let Weir read Secret %s:", name), Commands: []string{t.label("secret", name, sources.SecretLabel)}})
	}
	return name
}

// reusable returns the Secret of this namespace that has every credential under Weir's key, if one does.
func (c credentials) reusable(namespace string) (name string) {
	for key, p := range c {
		if name == "" {
			name = p.key.name
		}
		if p.key != (storedKey{"Secret", namespace, name, key}) {
			return ""
		}
	}
	return name
}

func (t *trigger) newSecret(purpose string, wanted credentials) string {
	name := t.Names.Claim("Secret", t.in.Namespace, t.source.Name+"-weir-"+purpose)
	keys := slices.Sorted(maps.Keys(wanted))
	steps := []string{fmt.Sprintf("Weir reads %s from one Secret of this namespace, so make the copy %s, and rotate it with the original",
		strings.Join(keys, " and "), name)}
	create := []string{kubectl(t.in.Namespace) + " create secret generic " + name}
	for _, key := range keys {
		p := wanted[key]
		if p.key.kind == "" {
			variable := "WEIR_" + strings.ToUpper(strings.ReplaceAll(ledger.Slug(key), "-", "_"))
			steps = append(steps, fmt.Sprintf("first set $%s to the value %s", variable, p.whereabouts()))
			create = append(create, fmt.Sprintf(`  --from-file=%s=<(printf %%s "$%s")`, key, variable))
			continue
		}
		decode := ""
		if p.key.kind == "Secret" {
			decode = " | base64decode"
		}
		create = append(create, fmt.Sprintf(`  --from-file=%s=<(%s get %s %s -o go-template='{{index .data "%s"%s}}')`,
			key, kubectl(p.key.namespace), strings.ToLower(p.key.kind), p.key.name, p.key.key, decode))
	}
	for i := range len(create) - 1 {
		create[i] += ` \`
	}
	t.in.Add(ledger.Note{Level: ledger.ToDo, Text: strings.Join(steps, "; ") + ":", Commands: append(create, t.label("secret", name, sources.SecretLabel))})
	return name
}

func (p parameter) whereabouts() string {
	if p.elsewhere != "" {
		return "in " + p.elsewhere
	}
	return "that " + p.field.Path() + " gives"
}

func (t *trigger) hasLabel(kind, name, label string) bool {
	var object metav1.PartialObjectMetadata
	in := t.Index.Find(kind, t.in.Namespace, name)
	return in != nil && json.Unmarshal(in.JSON, &object) == nil && object.Labels[label] == "true"
}

func (t *trigger) label(resource, name, label string) string {
	return fmt.Sprintf("%s label --overwrite %s %s %s=true", kubectl(t.in.Namespace), resource, name, label)
}

func kubectl(namespace string) string {
	if namespace == "" {
		return "kubectl"
	}
	return "kubectl -n " + namespace
}

// login is a user name and a password, under the keys that Weir reads them from.
func (t *trigger) login(purpose, userKey, passwordKey string) string {
	user, password := t.auth.parameter("username"), t.auth.parameter("password")
	if !user.exists() || !password.exists() {
		t.field.Get("authenticationRef").Fail("must give the parameters username and password")
	}
	return t.secret(purpose, credentials{userKey: user, passwordKey: password})
}

// tls gathers the CA, and the client's certificate if one is to be presented.
func (t *trigger) tls(withCertificate bool) *sources.TLS {
	wanted := credentials{"ca.crt": t.auth.parameter("ca")}
	if withCertificate {
		wanted["tls.crt"], wanted["tls.key"] = t.auth.parameter("cert"), t.auth.parameter("key")
	}
	if password := t.auth.parameter("keyPassword"); password.exists() {
		password.field.Note(ledger.NotCarried, "keyPassword: Weir reads no encrypted key, so tls.key must hold the key decrypted (openssl pkey)")
	}
	return &sources.TLS{SecretName: t.secret("tls", wanted), InsecureSkipVerify: t.metadata.Get("unsafeSsl").Bool(false)}
}
