name: stanza
path: null  # Stanza's model folder; null is where stanza.download puts them
package: default  # default_accurate uses a transformer
device: auto  # auto, cpu, cuda or cuda:N
