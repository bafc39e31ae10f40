package kube

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/validation"
)

const (
	discoveryLife = time.Minute
	// A kind that is not found may have been installed since, so a miss looks again sooner.
	discoveryMissLife = 2 * time.Second
)

// discovery reads one group at a time and holds no lock meanwhile. A shared RESTMapper
// would let one hung aggregated API stall the lookups of every other.
type discovery struct {
	mu     sync.Mutex
	groups map[string]*group
}

type group struct {
	read time.Time
	// versions are in order of preference.
	versions []schema.GroupVersion
	// kinds is filled by the first lookup of a kind.
	kinds map[string]Resource
}

// Resource is where the API server keeps a kind.
type Resource struct {
	schema.GroupVersionResource
	Namespaced, Scalable bool
}

// PreferredVersion returns the first version in which a group is served.
func (c *Client) PreferredVersion(ctx context.Context, name string) (schema.GroupVersion, error) {
	g := c.discovery.get(name, discoveryLife)
	if g == nil {
		versions, err := c.versions(ctx, name)
		if err != nil {
			return schema.GroupVersion{}, err
		}
		g = c.discovery.put(name, &group{versions: versions})
	}
	return g.versions[0], nil
}

// ResourceFor finds a kind in whichever version serves it, as the HPA does.
func (c *Client) ResourceFor(ctx context.Context, kind schema.GroupKind) (Resource, error) {
	if g := c.discovery.get(kind.Group, discoveryLife); g != nil {
		if resource, ok := g.kinds[kind.Kind]; ok {
			return resource, nil
		}
	}
	g := c.discovery.get(kind.Group, discoveryMissLife)
	if g == nil || g.kinds == nil {
		var err error
		if g, err = c.readKinds(ctx, kind.Group); err != nil {
			return Resource{}, err
		}
	}
	resource, ok := g.kinds[kind.Kind]
	if !ok {
		return Resource{}, fmt.Errorf("the cluster has no kind %s", kind)
	}
	return resource, nil
}

func (c *Client) versions(ctx context.Context, name string) ([]schema.GroupVersion, error) {
	if name == "" {
		return []schema.GroupVersion{{Version: "v1"}}, nil
	}
	if len(validation.IsDNS1123Subdomain(name)) > 0 {
		return nil, fmt.Errorf("%q is not the name of an API group", name)
	}
	reply, err := ReadJSON[metav1.APIGroup](ctx, c.rest.Get().AbsPath("/apis", name))
	if apierrors.IsNotFound(err) || err == nil && len(reply.Versions) == 0 {
		return nil, fmt.Errorf("the cluster has no API group %s", name)
	}
	var versions []schema.GroupVersion
	for _, v := range reply.Versions {
		versions = append(versions, schema.GroupVersion{Group: name, Version: v.Version})
	}
	return versions, err
}

func (c *Client) readKinds(ctx context.Context, name string) (*group, error) {
	versions, err := c.versions(ctx, name)
	if err != nil {
		return nil, err
	}
	kinds := map[string]Resource{}
	for _, gv := range versions {
		list, err := ReadJSON[metav1.APIResourceList](ctx, c.Get(gv))
		if err != nil {
			return nil, fmt.Errorf("listing the kinds of %s: %w", gv, err)
		}
		for _, r := range list.APIResources {
			if kinds[r.Kind].Scalable || strings.Contains(r.Name, "/") {
				continue
			}
			isScale := func(sub metav1.APIResource) bool { return sub.Name == r.Name+"/scale" }
			kinds[r.Kind] = Resource{gv.WithResource(r.Name), r.Namespaced, slices.ContainsFunc(list.APIResources, isScale)}
		}
	}
	return c.discovery.put(name, &group{versions: versions, kinds: kinds}), nil
}

func (d *discovery) get(name string, life time.Duration) *group {
	d.mu.Lock()
	defer d.mu.Unlock()
	if g := d.groups[name]; g != nil && time.Since(g.read) < life {
		return g
	}
	return nil
}

func (d *discovery) put(name string, g *group) *group {
	d.mu.Lock()
	defer d.mu.Unlock()
	g.read, d.groups[name] = time.Now(), g
	return g
}
