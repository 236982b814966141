package collect

import (
	"errors"
	"fmt"
	"net/http"
	"net/netip"
	"net/url"
	"regexp"
	"strings"

	"github.com/zeebo/xxh3"
)

// parseAddress accepts a web address that holds no password.
func parseAddress(address string) (*url.URL, error) {
	parsed, err := url.Parse(address)
	if err != nil || parsed.Host == "" || parsed.Scheme != "http" && parsed.Scheme != "https" || parsed.User != nil {
		return nil, errors.New("the feed's address must start with https:// or http:// and hold no user name")
	}
	return parsed, nil
}

var keyName = regexp.MustCompile(`(?i)key|token|secret|passw|auth|^sig`)

// keysIn returns the values in an address's query that are named as keys are.
func keysIn(address *url.URL) (keys []string) {
	for name, values := range address.Query() {
		if keyName.MatchString(name) {
			keys = append(keys, values...)
		}
	}
	return keys
}

// discreet tells addresses apart without showing more than the host, since any part may be a key. A new key makes no difference.
func discreet(address *url.URL) string {
	query := address.Query()
	for name := range query {
		if keyName.MatchString(name) {
			query.Del(name)
		}
	}
	return fmt.Sprintf("%s/#%016x", address.Host, xxh3.HashString(address.Path+"?"+query.Encode()))
}

const maxRedirects = 5

// stayOnHost follows no redirect that would show the key to another host, or in the clear.
func stayOnHost(next *http.Request, via []*http.Request) error {
	if first := via[0].URL; len(via) > maxRedirects || next.URL.Host != first.Host || next.URL.Scheme != first.Scheme {
		return http.ErrUseLastResponse
	}
	return nil
}

// followDownloads lets a file lie on another host, which is told nothing of the first address.
func followDownloads(next *http.Request, via []*http.Request) error {
	next.Header.Del("Referer")
	if first := via[0].URL; len(via) > maxRedirects || first.Scheme == "https" && next.URL.Scheme != "https" || !mayLead(first, next.URL) {
		return http.ErrUseLastResponse
	}
	return nil
}

// mayLead keeps a feed from naming the collector's own machine or network. It goes by the text; what a name resolves to is for the guard.
func mayLead(from, to *url.URL) bool {
	host := strings.TrimSuffix(strings.ToLower(to.Hostname()), ".")
	if ip, err := netip.ParseAddr(host); err == nil {
		return to.Host == from.Host || isPublic(ip)
	}
	return to.Host == from.Host || strings.Contains(host, ".") && !strings.HasSuffix(host, ".localhost")
}
