//go:build unix

package main

import (
	"bufio"
	"encoding/json"
	"errors"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

// TestScriptsWithAServer runs scripts against one server that was given no token.
func TestScriptsWithAServer(t *testing.T) {
	dir := t.TempDir()
	url := startServer(t, dir)
	testscript.Run(t, testscript.Params{Dir: "testdata/live", RequireExplicitExec: true, Setup: func(env *testscript.Env) error {
		env.Setenv("SERVER", url)
		env.Setenv("DATA", dir)
		env.Setenv(tokenVariable, privateFile(t, filepath.Join(dir, "token")))
		env.Setenv("VIEWER", privateFile(t, filepath.Join(dir, "viewer-token")))
		return nil
	}})
}

func TestTheLiveDemoListensWhereItIsTold(t *testing.T) {
	t.Parallel()
	free, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	address := free.Addr().String()
	free.Close()
	demo := exec.Command("throng", "demo", "--live", "--listen", address, "--days", "10", "--posts-per-day", "300")
	out, err := demo.StdoutPipe()
	if err := errors.Join(err, demo.Start()); err != nil {
		t.Fatal(err)
	}
	line, _ := bufio.NewReader(out).ReadString('\n')
	if err := errors.Join(demo.Process.Signal(syscall.SIGINT), demo.Wait()); err != nil || !strings.HasPrefix(line, "Open http://"+address+"/#token=") {
		t.Errorf("it said %q, and ended with %v", line, err)
	}
}

func startServer(t *testing.T, dir string) (url string) {
	server := exec.Command("throng", "serve", "--listen", "127.0.0.1:0", "--data", dir, "--log-format", "json", "--reserve", "0")
	server.Env = []string{}
	log, err := server.StderrPipe()
	if err == nil {
		err = server.Start()
	}
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		_ = server.Process.Signal(syscall.SIGTERM)
		if err := server.Wait(); err != nil {
			t.Errorf("the server did not stop cleanly: %v", err)
		}
	})
	var line struct{ URL string }
	for lines := json.NewDecoder(log); line.URL == ""; {
		if err := lines.Decode(&line); err != nil {
			t.Fatalf("reading the server's log: %v", err)
		}
	}
	go io.Copy(io.Discard, log) //nolint:errcheck // it ends with the server
	return line.URL
}

func privateFile(t *testing.T, path string) string {
	content, err := os.ReadFile(path)
	if info, _ := os.Stat(path); err != nil || info.Mode().Perm() != 0o600 {
		t.Errorf("%s is not a file of mode 0600: %v", path, err)
	}
	return strings.TrimSpace(string(content))
}
