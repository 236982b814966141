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
	"time"

	"github.com/throng/throng/internal/api"
)

const answerWithin = 15 * time.Second

// ErrRejected says that the receiver finds fault with this alert, rather than being unwell.
var ErrRejected = errors.New("the receiver rejects the alert")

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
	return post(request)
}

func sign(key []byte, id, timestamp string, body []byte) string {
	mac := hmac.New(sha256.New, key)
	mac.Write([]byte(id + "." + timestamp + "."))
	mac.Write(body)
	return "v1," + base64.StdEncoding.EncodeToString(mac.Sum(nil))
}

func post(request *http.Request) error {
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
	_, _ = io.CopyN(io.Discard, response.Body, 1<<16) // lets the connection be used again
	switch status := response.StatusCode; {
	case status/100 == 2:
		return nil
	case status == http.StatusBadRequest || status == http.StatusRequestEntityTooLarge || status == http.StatusUnprocessableEntity:
		return fmt.Errorf("%w with status %d", ErrRejected, status)
	default:
		return fmt.Errorf("the receiver answered with status %d", status)
	}
}
