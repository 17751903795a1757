% Generated from meta/ogl_beamformer_lib.meta. Do not edit.
classdef OGLBeamformerLibErrorKind < int32
  enumeration
    None (0)
    VersionMismatch (1)
    InvalidAccess (2)
    ParameterBlockOverflow (3)
    ParameterBlockUnallocated (4)
    ComputeStageOverflow (5)
    InvalidComputeStage (6)
    InvalidStartShader (7)
    InvalidDemodulationDataKind (8)
    InvalidImagePlane (9)
    InvalidFilterKind (10)
    InvalidDataKind (11)
    InvalidContrastMode (12)
    BufferOverflow (13)
    DataSizeMismatch (14)
    WorkQueueFull (15)
    ExportSpaceOverflow (16)
    SharedMemory (17)
    SyncVariable (18)
    FrameSizeOverflow (19)
    RFDataSizeOverflow (20)
    InvalidParameters (21)
    ComputeFailed (22)
  end
end
