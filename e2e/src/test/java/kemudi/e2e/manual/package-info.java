/// Types the manual's commands as a reader would, taking them from the Markdown itself.
package kemudi.e2e.manual;
