/// What every control loop is made of: informers that mirror objects, a queue of keys to reconcile,
/// and Events that tell people what was done. An informer's event only queues a key; the pass then
/// reads what is true now, so a repeat or a restart is harmless.
@NullMarked
package kemudi.model.control;

import org.jspecify.annotations.NullMarked;
