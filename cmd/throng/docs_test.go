package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"testing"

	"github.com/throng/throng/internal/datasets"
)

var fenced = regexp.MustCompile("(?s)```(sh|text)\n(.*?)```")

// TestTheTutorialRunsAsWritten runs each block of commands, and looks for each block of output in what the last printed.
func TestTheTutorialRunsAsWritten(t *testing.T) {
	datasets.Long(t)
	t.Parallel()
	shell, err := exec.LookPath("sh")
	if err != nil {
		t.Skip("needs a POSIX shell")
	}
	page, err := os.ReadFile("../../docs/tutorial.md")
	if err != nil {
		t.Fatal(err)
	}
	folder, printed := t.TempDir(), ""
	for _, block := range fenced.FindAllStringSubmatch(string(page), -1) {
		if block[1] == "text" {
			for line := range strings.Lines(block[2]) {
				if !strings.Contains(printed, line) {
					t.Errorf("%q is not in:\n%s", line, printed)
				}
			}
			continue
		}
		run := exec.CommandContext(t.Context(), shell, "-ec", block[2]) // TestMain has put throng on the path
		run.Dir = folder
		out, err := run.CombinedOutput()
		printed = string(out)
		if err != nil || strings.Contains(printed, "could not judge") {
			t.Fatalf("%s: %v\n%s", block[2], err, out)
		}
	}
}

// TestTheFirstStepsRunAsWritten runs them in one shell, but against a server on a port that is free.
func TestTheFirstStepsRunAsWritten(t *testing.T) {
	t.Parallel()
	if _, err := exec.LookPath("curl"); err != nil || runtime.GOOS != "linux" {
		t.Skip("needs curl and GNU date")
	}
	page, err := os.ReadFile("../../docs/serve.md")
	if err != nil {
		t.Fatal(err)
	}
	folder, script, wanted := t.TempDir(), "", []string{"flashmob", `"clock":"wall"`}
	url := startServer(t, filepath.Join(folder, "throng-data"))
	for _, block := range fenced.FindAllStringSubmatch(string(page), -1)[1:] {
		if block[1] == "text" {
			wanted = append(wanted, strings.TrimSpace(block[2]))
		} else {
			script += strings.ReplaceAll(block[2], "http://127.0.0.1:8080", url)
		}
	}
	run := exec.CommandContext(t.Context(), "sh", "-ec", script+"api 'regions/berlin/events?ongoing=true'")
	run.Dir = folder
	out, err := run.CombinedOutput()
	for _, text := range wanted {
		if err != nil || !strings.Contains(string(out), text) {
			t.Fatalf("%v, or no %q in:\n%s", err, text, out)
		}
	}
}
