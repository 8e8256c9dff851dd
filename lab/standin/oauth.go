package main

import (
	"bytes"
	"cmp"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"encoding/json"
	"fmt"
	"net"
	"net/http"
	"os"
	"slices"
	"time"
)

// client is an OAuth client if it has a secret, else a federated identity.
type client struct {
	ID, Secret        string
	Audience, Subject string
	Scopes, Tags      []string
	TokenSeconds      int // an hour if zero
	admin             bool
}

type token struct {
	client  *client
	expires time.Time
}

func (c *client) may(scope, method string) bool {
	return c.admin || slices.Contains(c.Scopes, scope) || method == "GET" && slices.Contains(c.Scopes, scope+":read")
}

// caller returns whose token r carries, or nil.
func (a *api) caller(r *http.Request) *client {
	if a.fromAdmin(r) {
		return &client{admin: true}
	}
	if t := a.tokens[bearer(r)]; time.Now().Before(t.expires) {
		return t.client
	}
	return nil
}

func (a *api) oauthRoutes() {
	a.observe("POST /api/v2/oauth/token", func(r *http.Request) (int, any) {
		id, secret, basic := r.BasicAuth()
		if !basic {
			id, secret = r.FormValue("client_id"), r.FormValue("client_secret")
		}
		c := a.client(id)
		if c == nil || secret == "" || secret != c.Secret {
			return problem(401, "invalid client credentials")
		}
		return a.issueToken(c)
	})
	a.observe("POST /api/v2/oauth/token-exchange", func(r *http.Request) (int, any) {
		c := a.client(r.FormValue("client_id"))
		if c == nil || c.Subject == "" || r.FormValue("jwt") == "" {
			return problem(401, "invalid client credentials")
		}
		subject, err := reviewToken(r.FormValue("jwt"), c.Audience)
		if err != nil {
			return problem(502, err.Error())
		}
		if subject != c.Subject {
			return problem(401, "the token is invalid, or is for another audience or subject")
		}
		return a.issueToken(c)
	})
}

func (a *api) client(id string) *client {
	a.mu.Lock()
	defer a.mu.Unlock()
	return a.clients[id]
}

func (a *api) issueToken(c *client) (int, any) {
	a.mu.Lock()
	defer a.mu.Unlock()
	value, seconds := "tskey-api-"+rand.Text(), cmp.Or(c.TokenSeconds, 3600)
	a.tokens[value] = token{c, time.Now().Add(time.Duration(seconds) * time.Second)}
	return 200, object{"access_token": value, "token_type": "Bearer", "expires_in": seconds}
}

// reviewToken asks the cluster whose token jwt is. It returns "" for a bad one.
func reviewToken(jwt, audience string) (string, error) {
	const account = "/var/run/secrets/kubernetes.io/serviceaccount/"
	ownToken, err := os.ReadFile(account + "token")
	if err != nil {
		return "", err
	}
	ca, err := os.ReadFile(account + "ca.crt")
	if err != nil {
		return "", err
	}
	roots := x509.NewCertPool()
	roots.AppendCertsFromPEM(ca)
	transport := http.Transport{TLSClientConfig: &tls.Config{RootCAs: roots}, DisableKeepAlives: true}

	host := net.JoinHostPort(os.Getenv("KUBERNETES_SERVICE_HOST"), os.Getenv("KUBERNETES_SERVICE_PORT"))
	body := toJSON(object{"spec": object{"token": jwt, "audiences": []string{audience}}})
	req, err := http.NewRequest("POST", "https://"+host+"/apis/authentication.k8s.io/v1/tokenreviews", bytes.NewReader(body))
	if err != nil {
		return "", err
	}
	req.Header.Set("Authorization", "Bearer "+string(ownToken))
	req.Header.Set("Content-Type", "application/json")
	res, err := (&http.Client{Transport: &transport, Timeout: 10 * time.Second}).Do(req)
	if err != nil {
		return "", err
	}
	defer res.Body.Close()
	if res.StatusCode != http.StatusCreated {
		return "", fmt.Errorf("token review: %s", res.Status)
	}
	var review struct {
		Status struct{ User struct{ Username string } }
	}
	err = json.NewDecoder(res.Body).Decode(&review)
	return review.Status.User.Username, err
}
