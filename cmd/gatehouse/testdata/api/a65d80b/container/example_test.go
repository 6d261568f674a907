package container_test

import (
	"context"
	"fmt"
	"os"
	"time"

	"github.com/gatehouse-ci/gatehouse/container"
)

var imageName = "debian:13-slim"

// This needs an engine. It prints "hello, shop", and then "exit code 3".
func ExampleEngine_Run() {
	ctx := context.Background()
	engine, err := container.Connect(ctx)
	if err != nil {
		fmt.Println(err)
		return
	}
	defer engine.Close()

	ref, err := container.ParseReference(imageName)
	if err != nil {
		fmt.Println(err)
		return
	}
	image, err := engine.Pull(ctx, ref, container.Platform{}, os.Stderr)
	if err != nil {
		fmt.Println(err)
		return
	}
	exit, err := engine.Run(ctx, container.Command{
		Image: image, Network: "none", Timeout: time.Minute,
		Script: `echo "hello, $NAME"; exit 3`, Env: []string{"NAME=shop"},
		Stdout: os.Stdout, Stderr: os.Stderr,
	})
	if err != nil {
		fmt.Println(err)
		return
	}
	fmt.Println("exit code", exit.Code)
}

func ExampleParseReference() {
	for _, name := range []string{"docker.io/library/python", "python:3.12"} {
		ref, err := container.ParseReference(name)
		if err != nil {
			fmt.Println(err)
			return
		}
		fmt.Printf("%s: floating %t, pinned %t\n", ref, ref.Floating(), ref.Pinned())
	}
	// Output:
	// python:latest: floating true, pinned false
	// python:3.12: floating false, pinned false
}
