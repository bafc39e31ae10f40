package programs

import (
	"context"
	_ "embed"
	"errors"
	"fmt"
	"hash/crc32"
	"os"
	"os/exec"
	"path/filepath"
)

//go:embed kafka-pom.xml
var kafkaPOM []byte

// ErrNoJava means that this machine lacks what Apache Kafka needs.
var ErrNoJava = errors.New("running Apache Kafka takes Java 17 or later, and Maven or a conda client to fetch it")

// KafkaClassPath returns the class path of Apache Kafka and its tools, fetched with Maven on first use.
func KafkaClassPath(ctx context.Context) (string, error) {
	// A Java that is too old fails on this flag, and so does macOS's placeholder for a missing one.
	if err := run(ctx, "", "java", "--enable-native-access=ALL-UNNAMED", "-version"); err != nil {
		return "", fmt.Errorf("%w: %w", ErrNoJava, err)
	}
	dir, err := install(ctx, kafkaJars{})
	return filepath.Join(dir, "lib", "*"), err
}

type kafkaJars struct{}

func (kafkaJars) folder() string {
	return fmt.Sprintf("maven-kafka-%08x", crc32.ChecksumIEEE(kafkaPOM))
}

func (kafkaJars) install(ctx context.Context, dir string) error {
	mvn, err := Find(ctx, "mvn")
	if errors.Is(err, exec.ErrNotFound) {
		return fmt.Errorf("%w: %w", ErrNoJava, err)
	}
	if err != nil {
		return err
	}
	say("Fetching Apache Kafka with Maven into %s", dir)
	if err := os.MkdirAll(dir, 0o750); err != nil {
		return err
	}
	if err := os.WriteFile(filepath.Join(dir, "pom.xml"), kafkaPOM, 0o600); err != nil {
		return err
	}
	return run(ctx, dir, mvn, "--quiet", "--batch-mode", "dependency:copy-dependencies", "-DoutputDirectory=lib")
}
