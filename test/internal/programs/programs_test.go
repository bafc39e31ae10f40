package programs

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// bareMachine empties PATH and the cache, then puts shell scripts on PATH.
func bareMachine(t *testing.T, scripts map[string]string) (bin string) {
	t.Helper()
	bin = t.TempDir()
	t.Setenv("PATH", bin)
	t.Setenv("WEIR_CACHE", t.TempDir())
	for name, script := range scripts {
		require.NoError(t, os.WriteFile(filepath.Join(bin, name), []byte("#!/bin/sh\nPATH=/bin:/usr/bin\n"+script), 0o700))
	}
	return bin
}

func TestPathComesFirst(t *testing.T) {
	bin := bareMachine(t, map[string]string{"etcd": "", "conda": "exit 1"})
	path, err := Find(t.Context(), "etcd")
	require.NoError(t, err)
	assert.Equal(t, filepath.Join(bin, "etcd"), path)
}

func TestAFailedInstallationIsDoneAgainAndAFinishedOneIsNot(t *testing.T) {
	// The fifth argument is the prefix. Only the second run succeeds.
	bareMachine(t, map[string]string{"mamba": `
echo >>"$0.runs"; mkdir "$5" "$5/bin" || exit; touch "$5/bin/mvn"
test $(wc -l <"$0.runs") = 2 || { echo disk full >&2; exit 1; }`})

	_, err := Find(t.Context(), "mvn")
	require.ErrorContains(t, err, "disk full")
	for range 2 {
		path, err := Find(t.Context(), "mvn")
		require.NoError(t, err)
		assert.FileExists(t, path)
	}
}

func TestAMissingProgramNamesWhatWouldInstallIt(t *testing.T) {
	bareMachine(t, nil)
	_, err := Find(t.Context(), "moto_server")
	for _, word := range []string{"moto_server", "conda", "python3"} {
		assert.ErrorContains(t, err, word)
	}
}

func TestKafkaNeedsJavaAndMaven(t *testing.T) {
	for name, scripts := range map[string]map[string]string{
		"no Java":  {"mvn": ""},
		"old Java": {"mvn": "", "java": "exit 1"},
		"no Maven": {"java": ""},
	} {
		bareMachine(t, scripts)
		_, err := KafkaClassPath(t.Context())
		assert.ErrorIs(t, err, ErrNoJava, name)
	}
}

func TestAFailedDownloadOfKafkaIsNotTakenForAMissingJava(t *testing.T) {
	bareMachine(t, map[string]string{"java": "", "mvn": "echo no route; exit 1"})
	_, err := KafkaClassPath(t.Context())
	require.ErrorContains(t, err, "no route")
	assert.NotErrorIs(t, err, ErrNoJava)
}

func TestTheControlPlanesVersionIsItsModules(t *testing.T) {
	module, err := os.ReadFile(Path("test/tools/controlplane/go.mod"))
	require.NoError(t, err)
	assert.Contains(t, string(module), "k8s.io/kubernetes "+kubernetesVersion+" ")
}
