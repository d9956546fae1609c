name: stanza
path: null  # Stanza's model folder; null is its own default, ~/stanza_resources or $STANZA_RESOURCES_DIR
package: default  # default_accurate uses a transformer
device: auto  # auto, cpu, cuda or cuda:N
