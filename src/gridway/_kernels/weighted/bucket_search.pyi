from gridway._kernels.fields.field_searcher import FieldSearcher

class BucketSearch(FieldSearcher):
    ceiling: float
