package webhook

import (
	"bytes"
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	"github.com/throng/throng/internal/api"
	"github.com/throng/throng/internal/base/retry"
)

const answerWithin = 15 * time.Second

// ErrRejected says that the receiver finds fault with this alert, rather than being unwell.
var ErrRejected = errors.New("the receiver rejects the alert")

// ErrGone says that the receiver will take no alert again.
var ErrGone = errors.New("the receiver is gone")

// slackPause keeps to Slack's limit of one message a second.
const slackPause = time.Second

// Send makes one attempt at delivery, signed as Standard Webhooks are. Its errors do not name the address.
func (h *Hook) Send(ctx context.Context, alert api.Alert) error {
	var payload any = alert
	if h.Format == formatSlack {
		payload = slackMessageOf(alert)
	}
	body, err := json.Marshal(payload)
	if err != nil {
		return err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, h.URL, bytes.NewReader(body))
	if err != nil {
		return err
	}
	now := strconv.FormatInt(time.Now().Unix(), 10)
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("User-Agent", "throng")
	request.Header.Set("Webhook-Id", alert.Key)
	request.Header.Set("Webhook-Timestamp", now)
	if h.key != nil {
		request.Header.Set("Webhook-Signature", sign(h.key, alert.Key, now, body))
	}
	if h.Format != formatSlack {
		return h.post(request)
	}
	// The pause comes before the alert counts as sent, so it holds for whichever server sends the next.
	h.turn.Lock()
	defer h.turn.Unlock()
	err = h.post(request)
	_ = retry.Sleep(ctx, slackPause) // what was sent was sent
	return err
}

func sign(key []byte, id, timestamp string, body []byte) string {
	mac := hmac.New(sha256.New, key)
	mac.Write([]byte(id + "." + timestamp + "."))
	mac.Write(body)
	return "v1," + base64.StdEncoding.EncodeToString(mac.Sum(nil))
}

func (h *Hook) post(request *http.Request) error {
	// Only the operator says where alerts go, so no redirect is followed.
	client := http.Client{Timeout: answerWithin, CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
	response, err := client.Do(request)
	if err != nil {
		if failure, ok := errors.AsType[*url.Error](err); ok {
			return failure.Err
		}
		return err
	}
	defer response.Body.Close()
	reply, _ := io.ReadAll(io.LimitReader(response.Body, 1<<16)) // the status says enough
	status := response.StatusCode
	answer := fmt.Sprintf("status %d%s", status, reasonIn(reply, request.URL))
	// Slack answers 403 and 404 for a webhook that was revoked, or whose channel is closed to it.
	closedBySlack := h.Format == formatSlack && (status == http.StatusForbidden || status == http.StatusNotFound)
	switch {
	case status/100 == 2:
		return nil
	case status == http.StatusGone || closedBySlack:
		return fmt.Errorf("%w: %s", ErrGone, answer)
	case status == http.StatusBadRequest || status == http.StatusRequestEntityTooLarge || status == http.StatusUnprocessableEntity:
		err = fmt.Errorf("%w with %s", ErrRejected, answer)
	default:
		err = fmt.Errorf("the receiver answered with %s", answer)
	}
	return retry.After(retry.Asked(response.Header, time.Now()), err)
}

// reasonIn quotes the start of a reply. Error pages may echo the address, whose parts are secrets.
func reasonIn(reply []byte, address *url.URL) string {
	const shortestSecret = 4
	reason := strings.Join(strings.Fields(string(reply)), " ")
	isSign := func(r rune) bool { return strings.ContainsRune("/&=:", r) }
	for _, part := range strings.FieldsFunc(address.Path+"/"+address.RequestURI()+"/"+address.RawQuery+"/"+address.User.String(), isSign) {
		if len(part) >= shortestSecret {
			reason = strings.ReplaceAll(reason, part, "...")
		}
	}
	if reason == "" {
		return ""
	}
	return fmt.Sprintf(", %.200q", reason)
}
