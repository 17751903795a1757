// Generated from meta/display_settings.meta. Do not edit.
#define View_slice 0
#define View_planes 1
#define View_mip 2
#define View_volume 3
#define SlicePlane_xz 0
#define SlicePlane_yz 1
#define SlicePlane_xy 2
#define Compression_log 0
#define Compression_linear 1
#define Colormap_gray 0
#define Colormap_sepia 1
#define Colormap_ember 2
#define Colormap_ocean 3
