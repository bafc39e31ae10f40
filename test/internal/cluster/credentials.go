package cluster

import (
	"context"
	"fmt"
	"time"

	authenticationv1 "k8s.io/api/authentication/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
	"k8s.io/client-go/tools/clientcmd/api"

	"github.com/weir-autoscaler/weir/test/internal/pki"
	"github.com/weir-autoscaler/weir/test/internal/process"
)

const (
	frontProxyName = "front-proxy-client"
	tokenLifetime  = 24 * time.Hour
)

// writeCredentials writes the control plane's keys and the administrator's kubeconfig.
func (c *Cluster) writeCredentials(port int) error {
	ca, frontProxyCA := pki.NewCA("cluster"), pki.NewCA("front-proxy")
	for name, pair := range map[string]*pki.Pair{
		"ca":             ca,
		"serving":        ca.Issue("kube-apiserver"),
		"tokens":         ca.Issue("tokens"),
		"front-proxy-ca": frontProxyCA,
		"front-proxy":    frontProxyCA.Issue(frontProxyName),
	} {
		if err := pair.Write(c.path(name)); err != nil {
			return err
		}
	}
	admin := ca.Issue("admin", "system:masters")
	err := c.connect(&rest.Config{
		Host:            "https://" + process.Address(port),
		TLSClientConfig: rest.TLSClientConfig{CAData: ca.Cert, CertData: admin.Cert, KeyData: admin.Key},
	})
	if err != nil {
		return err
	}
	c.Kubeconfig, err = c.writeKubeconfig("admin", "default", &api.AuthInfo{ClientCertificateData: admin.Cert, ClientKeyData: admin.Key})
	return err
}

// Token returns a bearer token for a ServiceAccount that exists.
func (c *Cluster) Token(ctx context.Context, namespace, account string) (string, error) {
	request, err := c.Clientset.CoreV1().ServiceAccounts(namespace).CreateToken(ctx, account, &authenticationv1.TokenRequest{
		Spec: authenticationv1.TokenRequestSpec{ExpirationSeconds: new(int64(tokenLifetime.Seconds()))},
	}, metav1.CreateOptions{})
	if err != nil {
		return "", fmt.Errorf("requesting a token for %s/%s: %w", namespace, account, err)
	}
	return request.Status.Token, nil
}

// ServiceAccountKubeconfig writes a kubeconfig with that account's Token and namespace, and returns its path.
func (c *Cluster) ServiceAccountKubeconfig(ctx context.Context, namespace, account string) (string, error) {
	token, err := c.Token(ctx, namespace, account)
	if err != nil {
		return "", err
	}
	return c.writeKubeconfig(namespace+"."+account, namespace, &api.AuthInfo{Token: token})
}

func (c *Cluster) writeKubeconfig(name, namespace string, user *api.AuthInfo) (string, error) {
	path := c.path(name + ".kubeconfig")
	return path, clientcmd.WriteToFile(api.Config{
		Clusters:       map[string]*api.Cluster{"local": {Server: c.Config.Host, CertificateAuthorityData: c.Config.CAData}},
		AuthInfos:      map[string]*api.AuthInfo{name: user},
		Contexts:       map[string]*api.Context{"local": {Cluster: "local", AuthInfo: name, Namespace: namespace}},
		CurrentContext: "local",
	}, path)
}
