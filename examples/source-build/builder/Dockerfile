# A source-to-image builder for static sites.
FROM localhost:5000/kemudi-demo:1
COPY s2i /s2i
LABEL io.openshift.s2i.scripts-url=image:///s2i
USER 1001
EXPOSE 8080
