package main

import (
	"os"
	"os/exec"
	"regexp"
	"strings"
	"testing"
)

var fenced = regexp.MustCompile("(?s)```(sh|text)\n(.*?)```")

// TestTheTutorialRunsAsWritten runs each block of commands, and looks for each block of output in what the last printed.
func TestTheTutorialRunsAsWritten(t *testing.T) {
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
