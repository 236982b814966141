package main

// With the hidden flag --bundle, the caller is a program: the package in python/. The whole result goes into
// that folder, and progress and failure go to standard error as lines of JSON, among the notes.

import (
	"cmp"
	"encoding/json"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/spf13/cobra"

	"github.com/throng/throng"
	"github.com/throng/throng/read/advice"
)

func registerBundle(root *cobra.Command) {
	root.PersistentFlags().String("bundle", "", "write every form and series of the result into a `FOLDER`, and speak to a program")
	root.PersistentFlags().Lookup("bundle").Hidden = true
}

// bundleFolder is empty if the caller is a person.
func bundleFolder(cmd *cobra.Command) string {
	folder, _ := cmd.Flags().GetString("bundle")
	return folder
}

func tell(cmd *cobra.Command, message map[string]any) {
	_ = json.NewEncoder(cmd.ErrOrStderr()).Encode(message) // a caller that has gone needs no telling
}

func tellProgress(cmd *cobra.Command) throng.Progress {
	const pause = 100 * time.Millisecond
	var mu sync.Mutex
	var told time.Time
	return func(stage string, done, total int64) {
		mu.Lock()
		defer mu.Unlock()
		if time.Since(told) >= pause {
			told = time.Now()
			tell(cmd, map[string]any{"stage": stage, "done": done, "total": total})
		}
	}
}

// tellFailure says what went wrong and of what kind that is, with the likeliest answers to any questions.
func tellFailure(cmd *cobra.Command, err error, refused bool) (status int) {
	message := map[string]any{"failure": advice.Phrase(err, asKeyword), "kind": "failed"}
	defer tell(cmd, message)
	if questions, asks := errors.AsType[advice.Questions](err); asks {
		answers := map[string]any{}
		for _, setting := range questions.Answers() {
			answers[keywordFor(flagFor[setting.Option].name)] = answerOf(setting)
		}
		message["kind"], message["answers"] = "question", answers
	}
	switch {
	case refused || errors.As(err, new(usageError)):
		message["kind"] = "usage"
		return exitUsage
	case errors.As(err, new(unjudgedError)):
		message["kind"] = "unjudged"
		return exitUnjudged
	}
	return exitFailed
}

func spellerOf(cmd *cobra.Command) advice.Speller {
	if bundleFolder(cmd) != "" {
		return asKeyword
	}
	return asFlag
}

// keywordFor returns a flag's name in Python.
func keywordFor(flag string) string {
	if flag == "from" {
		return "from_"
	}
	return strings.ReplaceAll(flag, "-", "_")
}

// answerOf returns a setting's value, which is nil if only the user can know it.
func answerOf(s advice.Setting) any {
	switch {
	case flagFor[s.Option].placeholder == "":
		return true
	case s.Value == "":
		return nil
	}
	return s.Value
}

// asKeyword is the advice.Speller of Python.
func asKeyword(s advice.Setting) string {
	flag := flagFor[s.Option]
	switch answer := answerOf(s).(type) {
	case bool:
		return keywordFor(flag.name) + "=True"
	case string:
		return keywordFor(flag.name) + "=" + strconv.Quote(answer)
	}
	return keywordFor(flag.name) + "="
}

// bundleSimulation writes both files of a simulation, and the zone that their offsets do not name.
func bundleSimulation(cmd *cobra.Command, s *throng.Simulation) error {
	folder, ctx := bundleFolder(cmd), cmd.Context()
	if folder == "" {
		return nil
	}
	return cmp.Or(
		writeWhole(ctx, filepath.Join(folder, "posts"), 0o600, func(w io.Writer) error { return s.WriteCSV(ctx, w) }),
		writeWhole(ctx, filepath.Join(folder, "known"), 0o600, s.WriteKnown),
		os.WriteFile(filepath.Join(folder, "zone"), []byte(s.Zone.String()), 0o600),
	)
}

// literal writes a flag's value in Python.
func literal(value string) string {
	if _, err := strconv.Atoi(value); err == nil {
		return value
	}
	return strconv.Quote(value)
}
