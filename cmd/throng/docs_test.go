package main

import (
	"cmp"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"testing"

	"github.com/throng/throng/internal/testkit/datasets"
)

var fenced = regexp.MustCompile("(?s)```(sh|text)\n(.*?)```")

func TestTheTutorialRunsAsWritten(t *testing.T) {
	datasets.Long(t)
	t.Parallel()
	runAsWritten(t, "../../docs/tutorial.md")
}

// runAsWritten runs each block of a page's commands, but for Go's own, and looks for each block of output in what the last printed.
func runAsWritten(t *testing.T, path string) {
	t.Helper()
	shell, err := exec.LookPath("sh")
	if err != nil {
		t.Skip("needs a POSIX shell")
	}
	page, err := os.ReadFile(path)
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
		run := exec.CommandContext(t.Context(), shell, "-ec", "go() { :; }\n"+block[2]) // TestMain has put throng on the path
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
	run := exec.CommandContext(t.Context(), "sh", "-ec", script+"api regions/berlin/events")
	run.Dir = folder
	out, err := run.CombinedOutput()
	for _, text := range wanted {
		if err != nil || !strings.Contains(string(out), text) {
			t.Fatalf("%v, or no %q in:\n%s", err, text, out)
		}
	}
	// Another that is beyond chance would, at some hours of the day, outlast the history and raise a second alert.
	if crowds := strings.Count(string(out), `"recurrence_days":36500`); crowds != 1 {
		t.Errorf("%d events are beyond chance, want only the reader's", crowds)
	}
}

func TestTheReadmeShowsRealOutput(t *testing.T) {
	t.Parallel()
	datasets.Long(t)
	runAsWritten(t, "../../README.md")
}

func TestEveryLinkInTheDocsLeadsSomewhere(t *testing.T) {
	var pages []string
	for _, pattern := range []string{"../../*.md", "../../docs/*.md", "../../docs/*/*.md"} {
		found, _ := filepath.Glob(pattern) // the patterns are valid
		pages = append(pages, found...)
	}
	link, signs := regexp.MustCompile(`\]\(([^):#]*)(?:#([^)]*))?\)`), regexp.MustCompile(`[^\w\n -]`)
	for _, page := range pages {
		text, _ := os.ReadFile(page)
		for _, found := range link.FindAllStringSubmatch(string(text), -1) {
			target, err := os.ReadFile(filepath.Join(filepath.Dir(page), cmp.Or(found[1], filepath.Base(page))))
			headings := strings.ReplaceAll(signs.ReplaceAllString(strings.ToLower(string(target)), ""), " ", "-")
			if err != nil || found[2] != "" && !strings.Contains(headings, "\n-"+found[2]+"\n") {
				t.Errorf("%s has the link %s", page, found[0])
			}
		}
	}
}
