// Command which prints the path of each program named, after installing those that are missing.
package main

import (
	"context"
	"fmt"
	"log"
	"os"

	"github.com/weir-autoscaler/weir/test/internal/programs"
)

func main() {
	log.SetFlags(0)
	for _, name := range os.Args[1:] {
		path, err := programs.Find(context.Background(), name)
		if err != nil {
			log.Fatal(err)
		}
		fmt.Println(path)
	}
}
