"""What a file format needs to store genomes as JSON, gathered under one import."""

from evolution.gene_text import MAX_WEIGHT, LinkRecord, Weight
from evolution.genome import GenomeRecord, genome_of, record_of

__all__ = ["MAX_WEIGHT", "GenomeRecord", "LinkRecord", "Weight", "genome_of", "record_of"]
