/// Runs this server's member of etcd, and speaks to it. A server calls no member but its own, over
/// loopback; members call each other. What is kept in etcd is the business of
/// `kemudi.server.store`.
///
/// Both ports take only certificates of an authority that exists for etcd alone, so no credential
/// for the API opens them.
@NullMarked
package kemudi.server.etcd;

import org.jspecify.annotations.NullMarked;
