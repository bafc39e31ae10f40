package programs

import (
	"bufio"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"github.com/weir-autoscaler/weir/test/internal/process"
)

// Root is the top of the checkout that holds the working directory.
var Root = sync.OnceValue(func() string {
	out, err := process.Output(exec.CommandContext(context.Background(), "go", "list", "-m", "-f", "{{.Dir}}"))
	if err != nil {
		panic(fmt.Errorf("run this inside a checkout of Weir: %w", err))
	}
	return strings.TrimSpace(out)
})

// Path is the absolute path of a file in the checkout.
func Path(elements ...string) string {
	return filepath.Join(Root(), filepath.Join(elements...))
}

var builds sync.Map // package -> func() (string, error)

// Build compiles one of the checkout's programs, such as "cmd/weir", into bin/ and returns its
// path. It does so once in a process.
func Build(ctx context.Context, pkg string) (string, error) {
	build, _ := builds.LoadOrStore(pkg, sync.OnceValues(func() (string, error) {
		out := Path("bin", path.Base(pkg))
		unlock, err := lock(ctx, filepath.Join(cacheDir(), "build-"+path.Base(pkg)+".lock"))
		if err != nil {
			return "", err
		}
		defer unlock()
		return out, goBuild(ctx, Root(), "-o", out, "./"+pkg)
	}))
	return build.(func() (string, error))()
}

// goPackage is a main package and its version.
type goPackage string

func (g goPackage) folder() string { return "go-" + fileName(string(g)) }

// `go install` refuses modules with replace or exclude lines, so this builds from a scratch module.
func (g goPackage) install(ctx context.Context, dir string) error {
	say("Building %s into %s. This takes some minutes, once.", g, dir)
	if err := os.MkdirAll(dir, 0o750); err != nil {
		return err
	}
	for _, args := range [][]string{{"mod", "init", "scratch"}, {"get", string(g)}} {
		if err := run(ctx, dir, "go", args...); err != nil {
			return err
		}
	}
	pkg, _, _ := strings.Cut(string(g), "@")
	return goBuild(ctx, dir, "-o", "bin/", pkg)
}

// controlPlane is built from the module in test/tools/controlplane.
type controlPlane struct{}

// kubernetesVersion is the module's. A plain build of the programs would report v0.0.0.
const kubernetesVersion = "v1.37.2"

func (controlPlane) folder() string { return "go-kubernetes-" + kubernetesVersion }

func (controlPlane) install(ctx context.Context, dir string) error {
	say("Building etcd and Kubernetes %s from Go modules into %s.\n"+
		"This takes about 30 CPU-minutes, once. With micromamba, mamba or conda on PATH it takes seconds.",
		kubernetesVersion, dir)
	bin := filepath.Join(dir, "bin")
	const stamp = "-s -w -X k8s.io/component-base/version.gitVersion=" + kubernetesVersion +
		" -X k8s.io/client-go/pkg/version.gitVersion=" + kubernetesVersion
	if err := goBuild(ctx, Path("test/tools/controlplane"), "-ldflags", stamp, "-o", bin+"/", "tool"); err != nil {
		return err
	}
	return os.Rename(filepath.Join(bin, "server"), filepath.Join(bin, "etcd"))
}

const progressInterval = 15 * time.Second

// goBuild runs `go build` in dir. If that takes long, it reports how far it has got.
func goBuild(ctx context.Context, dir string, args ...string) error {
	cmd := exec.CommandContext(ctx, "go", append([]string{"build", "-v"}, args...)...)
	cmd.Dir = dir
	cmd.Cancel = func() error { return cmd.Process.Signal(os.Interrupt) }
	stderr, err := cmd.StderrPipe()
	if err != nil {
		return err
	}
	if err := cmd.Start(); err != nil {
		return err
	}
	var problems []string
	downloaded, compiled, start, reported := 0, 0, time.Now(), time.Now()
	for lines := bufio.NewScanner(stderr); lines.Scan(); {
		switch line := lines.Text(); {
		case strings.HasPrefix(line, "go: downloading "):
			downloaded++
		case strings.ContainsAny(line, " \t"):
			problems = append(problems, line)
		default: // -v prints the bare name of each package.
			compiled++
		}
		if time.Since(reported) > progressInterval {
			reported = time.Now()
			say("  %s: %d modules downloaded, %d packages compiled", time.Since(start).Round(time.Second), downloaded, compiled)
		}
	}
	if err := cmd.Wait(); err != nil {
		return fmt.Errorf("go build %s: %w\n%s", args[len(args)-1], err, strings.Join(problems, "\n"))
	}
	return nil
}
