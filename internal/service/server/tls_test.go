package server

import (
	"crypto/ed25519"
	"crypto/rand"
	"crypto/x509"
	"encoding/pem"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/nats-io/jwt/v2"
	natsserver "github.com/nats-io/nats-server/v2/server"
	"github.com/nats-io/nkeys"

	"github.com/throng/throng/internal/api/client"
	"github.com/throng/throng/internal/service/live"
)

func fileWith(t *testing.T, content []byte) string {
	path := filepath.Join(t.TempDir(), "file")
	must(0, os.WriteFile(path, content, 0o600))
	return path
}

// selfSigned returns a certificate for the loopback address that is its own authority.
func selfSigned(t *testing.T) (certFile, keyFile string) {
	public, private, err := ed25519.GenerateKey(nil)
	template := &x509.Certificate{
		NotAfter: time.Now().Add(time.Hour), IPAddresses: []net.IP{net.IPv4(127, 0, 0, 1)}, IsCA: true, BasicConstraintsValid: true,
	}
	certificate := must(x509.CreateCertificate(rand.Reader, template, template, public, must(private, err)))
	return fileWith(t, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: certificate})),
		fileWith(t, pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: must(x509.MarshalPKCS8PrivateKey(private))}))
}

// guardedNATS starts a node that wants both a client certificate and the credentials that it returns.
func guardedNATS(t *testing.T, certFile, keyFile string) (url, credentialsFile string) {
	operator, system, account, user := must(nkeys.CreateOperator()), must(nkeys.CreateAccount()), must(nkeys.CreateAccount()), must(nkeys.CreateUser())
	id := func(pair nkeys.KeyPair) string { return must(pair.PublicKey()) }
	claims := jwt.NewAccountClaims(id(account))
	claims.Limits.DiskStorage, claims.Limits.MemoryStorage = jwt.NoLimit, jwt.NoLimit
	config := fmt.Appendf(nil, `listen: "127.0.0.1:-1"
		jetstream { store_dir: %q }
		tls { cert_file: %q, key_file: %q, ca_file: %[2]q, verify: true, timeout: 60 }
		operator: %[4]q
		system_account: %[5]q
		resolver: MEMORY
		resolver_preload { %[5]s: %[6]q, %[7]s: %[8]q }`,
		t.TempDir(), certFile, keyFile, must(jwt.NewOperatorClaims(id(operator)).Encode(operator)),
		id(system), must(jwt.NewAccountClaims(id(system)).Encode(operator)), id(account), must(claims.Encode(operator)))
	return startNode(t, config), fileWith(t, must(jwt.FormatUserConfig(must(jwt.NewUserClaims(id(user)).Encode(account)), must(user.Seed()))))
}

func startNode(t *testing.T, config []byte) (url string) {
	options := must(natsserver.ProcessConfigFile(fileWith(t, config)))
	options.NoSigs = true
	node := must(natsserver.NewServer(options))
	node.Start()
	t.Cleanup(func() { node.Shutdown(); node.WaitForShutdown() })
	if !node.ReadyForConnections(patience) {
		t.Fatal("NATS did not start")
	}
	return node.ClientURL()
}

func TestTLSAndCredentials(t *testing.T) {
	t.Parallel()
	options := testOptions("")
	cert, key := selfSigned(t)
	url, credentials := guardedNATS(t, cert, key)
	options.CertFile, options.KeyFile = cert, key
	options.Live.Cluster = live.Cluster{URL: url, CAFile: cert, CertFile: cert, KeyFile: key, Replicas: 1}
	if _, err := Open(t.Context(), options); err == nil || !strings.Contains(err.Error(), "Authorization Violation") {
		t.Errorf("without credentials: got %v", err)
	}
	options.Live.Cluster.CredentialsFile = credentials
	s, _ := serve(t, options)
	if _, err := s.Region(t.Context(), "town"); err == nil || !strings.Contains(err.Error(), "certificate") {
		t.Errorf("without the authority: got %v", err)
	}

	s.Client = must(client.New(client.Options{Server: s.url, Token: operatorToken, CAFile: cert}))
	s.makeTown()
	must(s.Send(t.Context(), "town", client.Batch{Body: []byte(twoPosts)}))
	if got := s.settled("town").Posts; got != 2 {
		t.Errorf("got %d posts, want 2", got)
	}
}
